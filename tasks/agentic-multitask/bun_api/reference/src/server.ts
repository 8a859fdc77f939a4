import { createApp } from "./app.ts";
import { openStore } from "./store.ts";

const store = openStore(process.env.DB_PATH ?? "stockroom.db");
Bun.serve({ hostname: "127.0.0.1", port: process.env.PORT ?? 3000, fetch: createApp(store) });
