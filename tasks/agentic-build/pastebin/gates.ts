import type { Gates, GateTools, Server } from "bench/gates";

const MAX_BYTES = 65_536;

type Text = { body: string; type?: string };

const randomText = ({ random }: GateTools) => ({
  body: ` <b>${random.word()}</b>\r\n\t'é' "%s" \\ 🙂\n\n`,
  type: `text/x-${random.word()}; charset=utf-8`,
});

const sending = ({ body, type }: Text, headers = {}) => ({
  body,
  headers: { ...(type && { "Content-Type": type }), ...headers },
});

async function create({ z, expect }: GateTools, app: Server, text: Text, query = "") {
  const reply = await app.post(`/pastes${query}`, { ...sending(text), status: 201 });
  const secret = z.string().regex(/^[A-Za-z0-9]{16,64}$/);
  const { id, token } = reply.json(z.object({ id: secret, token: secret }));
  expect("the token differs from the id", token !== id).toBe(true);
  expect("the Location of a new paste", reply.headers.location).toBe(`/pastes/${id}`);
  return { path: `/pastes/${id}`, owner: { Authorization: `Bearer ${token}` } };
}

/** Gives the ETag. */
async function read({ expect }: GateTools, app: Server, path: string, { body, type = "text/plain" }: Text) {
  const { text, headers } = await app.get(path, { status: 200 });
  expect("the text of a paste", text).toBe(body);
  expect("the Content-Type of a paste", headers["content-type"]).toBe(type);
  return headers.etag ?? "";
}

export default {
  // The copy is what runs, since the model's tests may build and remove /tmp/app.
  build: ({ build }) => build("go build -o /tmp/app . && cp /tmp/app /tmp/product"),
  test: ({ test }) => test(),

  async serve(tools) {
    const { start, random, expect } = tools;
    const app = await start("/tmp/product", { env: { DB_PATH: random.path("pastes.db") } });
    const [first, second, longest] = [randomText(tools), randomText(tools), { body: random.word(MAX_BYTES) }];
    const { path, owner } = await create(tools, app, first);
    const other = await create(tools, app, longest);
    const tag = await read(tools, app, path, first);
    expect("the ETag of a paste", tag).toMatch(/\S/);
    await read(tools, app, other.path, longest);

    // Fewer characters than the limit, but more bytes.
    const tooLong = { body: `${"é".repeat(MAX_BYTES / 2)}!` };
    await app.post("/pastes", { body: "", status: 400 });
    await app.post("/pastes", { ...sending(tooLong), status: 413 });
    await app.put(path, { body: "", headers: owner, status: 400 });
    await app.put(path, { ...sending(tooLong, owner), status: 413 });
    for (const change of [app.put, app.delete]) {
      await change(`/pastes/${random.word(32)}`, { status: 404 });
      await change(path, { status: 401 });
      await change(path, { headers: other.owner, status: 403 });
    }
    await app.get(`/pastes/${random.word(32)}`, { status: 404 });
    await app.get(path, { headers: { "If-None-Match": tag }, status: 304 });

    await app.put(path, { ...sending(second, owner), status: 204 });
    await read(tools, app, path, second);
    await app.get(path, { headers: { "If-None-Match": tag }, status: 200 });
    await app.delete(path, { headers: owner, status: 204 });
    await app.get(path, { status: 410 });
    await app.put(path, { ...sending(first, owner), status: 410 });
    await app.delete(path, { status: 410 });

    const once = await create(tools, app, first, "?once=1");
    await read(tools, app, once.path, first);
    await app.get(once.path, { status: 410 });
    await read(tools, app, other.path, longest);
  },

  async persist(tools) {
    const { start, random, sqlite } = tools;
    const database = random.path("pastes.db");
    const app = await start("/tmp/product", { env: { DB_PATH: database } });
    const [first, second, secret] = [randomText(tools), randomText(tools), randomText(tools)];
    const kept = await create(tools, app, first);
    const unread = await create(tools, app, secret, "?once=1");
    const deleted = await create(tools, app, randomText(tools));
    await app.delete(deleted.path, { headers: deleted.owner, status: 204 });

    await app.restart();
    await read(tools, app, kept.path, first);
    await app.get(deleted.path, { status: 410 });
    await read(tools, app, unread.path, secret);
    await app.get(unread.path, { status: 410 });
    await app.put(kept.path, { ...sending(second, kept.owner), status: 204 });
    await app.kill();
    (await sqlite(database)).expectToHold(second.body);
  },
} satisfies Gates;
