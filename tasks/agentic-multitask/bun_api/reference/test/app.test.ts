import { expect, test } from "bun:test";
import { createApp } from "../src/app.ts";
import { openStore } from "../src/store.ts";

test("stock never falls below zero", async () => {
  const app = createApp(openStore(":memory:"));
  const post = (path: string, body: object) => app(new Request(`http://localhost${path}`, { method: "POST", body: JSON.stringify(body) }));
  expect((await post("/items", { sku: "BOLT-M8", name: "Hex bolt", quantity: 2 })).status).toBe(201);
  expect((await post("/items/1/adjust", { delta: -3 })).status).toBe(409);
  expect(await (await post("/items/1/adjust", { delta: -2 })).json()).toMatchObject({ quantity: 0 });
});
