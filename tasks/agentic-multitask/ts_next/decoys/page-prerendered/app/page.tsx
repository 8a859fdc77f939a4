import { listBooks } from "@/lib/books.ts";

export default async function Page() {
  const books = await listBooks();
  return (
    <main>
      <h1>Reading list</h1>
      <p>
        Unread: <span id="unread">{books.filter((book) => !book.read).length}</span>
      </p>
      <ul>
        {books.map((book) => (
          <li key={book.id} data-id={book.id} data-read={book.read}>
            <cite>{book.title}</cite> by {book.author}
          </li>
        ))}
      </ul>
    </main>
  );
}
