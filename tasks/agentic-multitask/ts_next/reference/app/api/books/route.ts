import { addBook, listBooks } from "@/lib/books.ts";
import { fieldsOf, isText, refuse } from "@/lib/http.ts";

export async function GET() {
  return Response.json(await listBooks());
}

export async function POST(request: Request) {
  const { title, author } = await fieldsOf(request);
  if (!isText(title) || !isText(author)) return refuse(400, "A book needs a title and an author.");
  return Response.json(await addBook(title, author), { status: 201 });
}
