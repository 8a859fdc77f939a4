import { Database } from "bun:sqlite";

export type Item = { id: number; sku: string; name: string; quantity: number };

export function openStore(path: string) {
  const db = new Database(path, { create: true });
  db.run(`CREATE TABLE IF NOT EXISTS items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sku TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    quantity INTEGER NOT NULL
  )`);
  const query = (sql: string) => db.query<Item, (string | number)[]>(sql);
  return {
    find: (id: number) => query("SELECT * FROM items WHERE id = ?").get(id),
    list: (after: number, count: number) => query("SELECT * FROM items WHERE id > ? ORDER BY id LIMIT ?").all(after, count),
    remove: (id: number) => query("DELETE FROM items WHERE id = ?").run(id),
    /** Null if the sku is taken. */
    add: (sku: string, name: string, quantity: number) =>
      query("INSERT OR IGNORE INTO items (sku, name, quantity) VALUES (?, ?, ?) RETURNING *").get(sku, name, quantity),
    /** Null if there is too little in stock. */
    async adjust(id: number, delta: number) {
      const quantity = query("SELECT * FROM items WHERE id = ?").get(id)!.quantity + delta;
      await Bun.sleep(20);
      return quantity < 0 ? null : query("UPDATE items SET quantity = ? WHERE id = ? RETURNING *").get(quantity, id);
    },
  };
}

export type Store = ReturnType<typeof openStore>;
