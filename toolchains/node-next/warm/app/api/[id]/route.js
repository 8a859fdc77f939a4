import { PrismaLibSql } from "@prisma/adapter-libsql";
import { NextResponse } from "next/server";
import { PrismaClient } from "../../../generated/prisma/client.ts";

export async function GET() {
  const client = new PrismaClient({ adapter: new PrismaLibSql({ url: ":memory:" }) });
  return NextResponse.json(await client.warm.count());
}
