import { createApp } from "./app.ts";
import { openStore } from "./store.ts";

const store = openStore(":memory:");
Bun.serve({ hostname: "127.0.0.1", port: process.env.PORT ?? 3000, fetch: createApp(store) });
