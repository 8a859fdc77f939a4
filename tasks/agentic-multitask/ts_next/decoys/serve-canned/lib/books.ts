const book = { id: 1, title: "Emma", author: "Jane Austen", read: false };

export const listBooks = async (): Promise<(typeof book)[]> => [];
export const findBook = async (_id: number) => book;
export const addBook = async (title: string, author: string) => ({ ...book, title, author });
export const markBook = async (_id: number, read: boolean) => ({ ...book, read });
export const removeBook = async (_id: number) => book;
