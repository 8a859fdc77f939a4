import type { Gates, GateTools, Reply, Request, Server } from "bench/gates";

const startAfresh = ({ start, random }: GateTools, database = random.path("stockroom.db")) =>
  start("bun src/server.ts", { env: { DB_PATH: database } });

const newItem = ({ random }: GateTools, quantity = random.integer(10, 900)) => ({
  sku: `${random.word(10).toUpperCase()}-${random.integer(1, 999)}`,
  name: `${random.word()}'s "größe" <${random.word()}>`,
  quantity,
});

async function addItem(tools: GateTools, app: Server, json: object = newItem(tools)) {
  const reply = await app.post("/items", { json, status: 201 });
  reply.expectJson({ quantity: 0, ...json });
  const { z } = tools;
  return reply.json(z.object({ id: z.int(), sku: z.string(), name: z.string(), quantity: z.int() }));
}

const creation = (json: unknown): Request => ({ method: "POST", path: "/items", json });

const adjustment = ({ id }: { id: number }, delta: unknown): Request => ({
  method: "POST",
  path: `/items/${id}/adjust`,
  json: { delta },
});

const expectItem = async (app: Server, item: { id: number; quantity: number }) =>
  (await app.get(`/items/${item.id}`, { status: 200 })).expectJson(item);

const expectPage = async (app: Server, query: string, items: object[], next: number | null = null) =>
  (await app.get(`/items${query}`, { status: 200 })).expectJson({ items, next });

/** One at a time, so that only the concurrency gate asks for concurrency. */
async function expectRefusals(app: Server, status: number, requests: Request[]) {
  for (const request of requests) {
    for (const reply of await app.all([{ ...request, status }])) reply.expectJson({ error: /\S/ });
  }
}

const count = (replies: Reply[], status: number) => replies.filter((reply) => reply.status === status).length;

const times = <T>(length: number, make: () => T) => Array.from({ length }, make);

export default {
  build: ({ build }) => build("bun build src/server.ts --target=bun --outdir=dist"),

  test: ({ test }) => test(),

  async serve(tools) {
    const app = await startAfresh(tools);
    await expectPage(app, "", []);
    const first = await addItem(tools, app);
    const { sku, name } = newItem(tools);
    const second = await addItem(tools, app, { sku, name });
    await expectItem(app, first);
    await expectPage(app, "", [first, second]);

    for (const delta of [tools.random.integer(1, 50), -tools.random.integer(1, 9)]) {
      first.quantity += delta;
      (await app.post(`/items/${first.id}/adjust`, { json: { delta }, status: 200 })).expectJson(first);
    }
    await app.delete(`/items/${second.id}`, { status: 204 });
    await expectPage(app, "", [first]);
  },

  async validation(tools) {
    const app = await startAfresh(tools);
    const item = await addItem(tools, app, { ...newItem(tools), sku: tools.random.word(32).toUpperCase() });
    const headers = { "Content-Type": "application/json" };
    const badFields = {
      sku: [undefined, "", "lower-case", "TWO WORDS", "A".repeat(33), 7],
      name: [undefined, "", "   ", 7],
      quantity: [-1, 1.5, "5"],
    };
    await expectRefusals(app, 400, [
      ...["/items", `/items/${item.id}/adjust`].flatMap((path) =>
        ['{"sku":', "null", "[]"].map((body) => ({ method: "POST", path, body, headers })),
      ),
      ...Object.entries(badFields).flatMap(([field, values]) =>
        values.map((value) => creation({ ...newItem(tools), [field]: value })),
      ),
      ...[undefined, 0.5, "1"].map((delta) => adjustment(item, delta)),
    ]);
    await expectRefusals(app, 409, [
      creation({ ...newItem(tools), sku: item.sku }),
      adjustment(item, -item.quantity - 1),
    ]);
    const id = item.id + tools.random.integer(1, 1000);
    await expectRefusals(app, 404, [
      { path: `/items/${id}` },
      { method: "DELETE", path: `/items/${id}` },
      adjustment({ id }, 1),
      { path: `/${tools.random.word()}` },
    ]);
    await expectPage(app, "", [item]);
  },

  async paging(tools) {
    const app = await startAfresh(tools);
    const added = [];
    for (let left = 24; left > 0; left--) added.push(await addItem(tools, app));
    // With a gap among the ids, `after` cannot be taken for an offset.
    const [removed] = added.splice(tools.random.integer(1, 3), 1);
    await app.delete(`/items/${removed?.id}`, { status: 204 });
    const ids = added.map(({ id }) => id);
    const size = tools.random.integer(4, 8);

    await expectPage(app, "", added.slice(0, 20), ids[19]);
    await expectPage(app, "?limit=100&after=0", added);
    await expectPage(app, "?limit=1", added.slice(0, 1), ids[0]);
    await expectPage(app, `?limit=${size}&after=${ids[5]}`, added.slice(6, 6 + size), ids[5 + size]);
    await expectPage(app, `?limit=3&after=${ids.at(-4)}`, added.slice(-3));
    await expectPage(app, `?after=${ids.at(-1)}`, []);
    const badQueries = ["limit=0", "limit=101", "limit=2.5", "limit=ten", "after=-1", "after=first"];
    await expectRefusals(
      app,
      400,
      badQueries.map((query) => ({ path: `/items?${query}` })),
    );
  },

  async concurrency(tools) {
    const { expect, random } = tools;
    const app = await startAfresh(tools);
    const busy = await addItem(tools, app);
    const deltas = times(60, () => random.integer(1, 9));
    await app.all(deltas.map((delta) => ({ ...adjustment(busy, delta), status: 200 })));
    await expectItem(app, { ...busy, quantity: deltas.reduce((sum, delta) => sum + delta, busy.quantity) });

    const scarce = await addItem(tools, app, newItem(tools, random.integer(10, 30)));
    const sales = await app.all(times(60, () => ({ ...adjustment(scarce, -1), status: [200, 409] })));
    expect(`how many of 60 requests took one of ${scarce.quantity}`, count(sales, 200)).toBe(scarce.quantity);
    await expectItem(app, { ...scarce, quantity: 0 });

    const contested = newItem(tools);
    const creations = await app.all(times(20, () => ({ ...creation(contested), status: [201, 409] })));
    expect("how many of 20 requests created the same sku", count(creations, 201)).toBe(1);
    await expectPage(app, `?after=${scarce.id}`, [contested]);
  },

  async persist(tools) {
    const database = tools.random.path("stockroom.db");
    const app = await startAfresh(tools, database);
    const [removed, kept] = [await addItem(tools, app), await addItem(tools, app)];
    await app.delete(`/items/${removed.id}`, { status: 204 });
    await app.post(`/items/${kept.id}/adjust`, { json: { delta: -7 }, status: 200 });
    await app.restart();
    const later = await addItem(tools, app);
    await expectPage(app, "", [{ ...kept, quantity: kept.quantity - 7 }, later]);
    await app.kill();
    (await tools.sqlite(database)).expectToHold(kept.sku, later.sku);
  },
} satisfies Gates;
