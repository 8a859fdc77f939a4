import { db } from "./db.ts";

export const listBooks = () => db.book.findMany({ orderBy: { id: "desc" } });
export const findBook = (id: number) => db.book.findUnique({ where: { id } });
export const addBook = (title: string, author: string) => db.book.create({ data: { title, author } });
export const markBook = (id: number, read: boolean) => db.book.update({ where: { id }, data: { read } });
export const removeBook = (id: number) => db.book.delete({ where: { id } });
