import { PrismaLibSql } from "@prisma/adapter-libsql";
import { PrismaClient } from "../generated/prisma/client.ts";

export const db = new PrismaClient({ adapter: new PrismaLibSql({ url: "file:./app.db" }) });
