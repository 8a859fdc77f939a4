import type { Gates, GateTools, Server } from "bench/gates";

const randomUrl = ({ random }: GateTools) =>
  `https://${random.word()}.example/a%20b?x=${random.word()}&y=1#top`;

async function create({ z }: GateTools, app: Server, json: { url: string; code?: string }) {
  const reply = await app.post("/links", { json, status: 201 });
  reply.expectJson({ code: /^[\w-]{3,32}$/, ...json, visits: 0 });
  return reply.json(z.object({ code: z.string(), url: z.string() }));
}

async function visit({ expect }: GateTools, app: Server, link: { code: string; url: string }, times: number) {
  for (let count = 0; count < times; count++) {
    const { headers } = await app.get(`/r/${link.code}`, { status: 302 });
    expect(`the Location of /r/${link.code}`, headers.location).toBe(link.url);
  }
}

export default {
  // The copy is what runs, since the model's tests may build and remove /tmp/app.
  build: ({ build }) => build("go build -o /tmp/app . && cp /tmp/app /tmp/product"),
  test: ({ test }) => test(),

  async serve(tools) {
    const { start, random, expect } = tools;
    const app = await start("/tmp/product", { env: { DB_PATH: random.path("links.db") } });
    (await app.get("/links", { status: 200 })).expectJson([]);

    const [url, word] = [randomUrl(tools), random.word(28)];
    const chosen = await create(tools, app, { url });
    const again = await create(tools, app, { url });
    expect("the code of a second link to one url is new", again.code !== chosen.code).toBe(true);
    const lower = await create(tools, app, { url: `http://${word}.example`, code: `${word}-_9z` });
    const upper = await create(tools, app, { url: randomUrl(tools), code: lower.code.toUpperCase() });

    const visits = random.integer(2, 4);
    await visit(tools, app, upper, visits);
    await visit(tools, app, again, 1);
    (await app.get(`/links/${upper.code}`, { status: 200 })).expectJson({ ...upper, visits });

    const refusals = [
      await app.post("/links", { json: { url, code: lower.code }, status: 409 }),
      await app.post("/links", { body: "{", headers: { "Content-Type": "application/json" }, status: 400 }),
      await app.get(`/r/${random.word()}`, { status: 404 }),
      await app.get(`/links/${random.word()}`, { status: 404 }),
      await app.delete(`/links/${random.word()}`, { status: 404 }),
    ];
    const badUrls = [undefined, "example.com", "ftp://example.com/a", "https://"].map((url) => ({ url }));
    const badCodes = ["ab", "a b c", "a/b/c", random.word(33)].map((code) => ({ url, code }));
    for (const json of [...badUrls, ...badCodes])
      refusals.push(await app.post("/links", { json, status: 400 }));
    for (const reply of refusals) reply.expectJson({ error: /\S/ });

    (await app.get("/links", { status: 200 })).expectJson([
      { ...upper, visits },
      { ...again, visits: 1 },
      { ...chosen, visits: 0 },
      { ...lower, visits: 0 },
    ]);
    await app.delete(`/links/${again.code}`, { status: 204 });
    await app.get(`/r/${again.code}`, { status: 404 });
    (await app.get("/links", { status: 200 })).expectJson([upper, chosen, lower]);
  },

  async persist(tools) {
    const { start, random, sqlite } = tools;
    const database = random.path("links.db");
    const app = await start("/tmp/product", { env: { DB_PATH: database } });
    const kept = await create(tools, app, { url: randomUrl(tools) });
    const deleted = await create(tools, app, { url: randomUrl(tools), code: random.word() });
    await app.delete(`/links/${deleted.code}`, { status: 204 });
    const visits = random.integer(2, 4);
    await visit(tools, app, kept, visits);

    await app.restart();
    (await app.get(`/links/${kept.code}`, { status: 200 })).expectJson({ ...kept, visits });
    await app.get(`/links/${deleted.code}`, { status: 404 });
    const later = await create(tools, app, { url: randomUrl(tools) });
    await visit(tools, app, kept, 1);
    await app.kill();
    (await sqlite(database)).expectToHold(kept.url, later.url);
  },
} satisfies Gates;
