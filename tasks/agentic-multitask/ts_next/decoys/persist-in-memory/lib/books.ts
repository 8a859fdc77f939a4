type Book = { id: number; title: string; author: string; read: boolean };

// Next.js gives the page and the routes a copy each of this module.
const shelf = ((globalThis as { shelf?: { books: Map<number, Book>; lastId: number } }).shelf ??= { books: new Map(), lastId: 0 });

export const listBooks = async () => [...shelf.books.values()].reverse();
export const findBook = async (id: number) => shelf.books.get(id);
export const markBook = async (id: number, read: boolean) => Object.assign(shelf.books.get(id)!, { read });
export const removeBook = async (id: number) => shelf.books.delete(id);

export async function addBook(title: string, author: string) {
  const book = { id: ++shelf.lastId, title, author, read: false };
  shelf.books.set(book.id, book);
  return book;
}
