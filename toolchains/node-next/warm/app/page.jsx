import { GET } from "./api/[id]/route.js";

export const dynamic = "force-dynamic";

export default async function Page() {
  return <p>{(await GET()).status}</p>;
}
