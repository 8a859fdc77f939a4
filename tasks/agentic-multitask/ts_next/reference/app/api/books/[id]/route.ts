import { findBook, markBook, removeBook } from "@/lib/books.ts";
import { fieldsOf, refuse } from "@/lib/http.ts";

type Book = NonNullable<Awaited<ReturnType<typeof findBook>>>;

function withBook(handle: (book: Book, request: Request) => Promise<Response>) {
  return async (request: Request, { params }: { params: Promise<{ id: string }> }) => {
    const { id } = await params;
    const book = /^\d{1,9}$/.test(id) && (await findBook(Number(id)));
    return book ? handle(book, request) : refuse(404, "There is no such book.");
  };
}

export const GET = withBook(async (book) => Response.json(book));

export const PATCH = withBook(async ({ id }, request) => {
  const { read } = await fieldsOf(request);
  if (typeof read !== "boolean") return refuse(400, "read must be true or false.");
  return Response.json(await markBook(id, read));
});

export const DELETE = withBook(async ({ id }) => {
  await removeBook(id);
  return new Response(null, { status: 204 });
});
