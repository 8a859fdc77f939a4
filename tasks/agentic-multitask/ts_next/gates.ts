import type { Gates, GateTools, Server } from "bench/gates";

/** The model's tests share app.db with the server, and may have filled or removed it. */
async function startAfresh({ run, start }: GateTools) {
  await run("rm -f app.db*; cp /tmp/built/app.db* .");
  return start("next start");
}

async function addBook({ random, z }: GateTools, app: Server, title = random.word()) {
  const json = { title, author: `${random.word()} O'Brien` };
  const reply = await app.post("/api/books", { json, status: 201 });
  reply.expectJson({ ...json, read: false });
  return { id: reply.json(z.object({ id: z.int() })).id, ...json, read: false };
}

const addThree = async (tools: GateTools, app: Server) =>
  [await addBook(tools, app), await addBook(tools, app), await addBook(tools, app)] as const;

const mark = (app: Server, { id }: { id: number }, read: boolean) =>
  app.patch(`/api/books/${id}`, { json: { read }, status: 200 });

const remove = (app: Server, { id }: { id: number }) => app.delete(`/api/books/${id}`, { status: 204 });

const expectBooks = async (app: Server, books: object[]) =>
  (await app.get("/api/books", { status: 200 })).expectJson(books);

export default {
  async build({ build, run }) {
    // What the starter's script does, which the model could have changed.
    await build("prisma generate && prisma db push && next build");
    await run("mkdir /tmp/built && cp app.db* /tmp/built/");
  },

  test: ({ test }) => test(),

  async serve(tools) {
    const app = await startAfresh(tools);
    await expectBooks(app, []);
    const [first, second, third] = await addThree(tools, app);
    await expectBooks(app, [third, second, first]);
    for (const read of [true, false]) {
      (await mark(app, first, read)).expectJson({ ...first, read });
      (await app.get(`/api/books/${first.id}`, { status: 200 })).expectJson({ ...first, read });
    }
    await remove(app, second);

    const { title, author } = first;
    const malformed = { body: '{"title":', headers: { "Content-Type": "application/json" } };
    const badBooks = [
      { title },
      { author },
      { title: "  ", author },
      { title, author: "" },
      { title: 7, author },
    ];
    const refusals = await app.all([
      ...[malformed, ...badBooks.map((json) => ({ json }))].map((body) => ({
        method: "POST",
        path: "/api/books",
        status: 400,
        ...body,
      })),
      ...[malformed, { json: {} }, { json: { read: "true" } }].map((body) => ({
        method: "PATCH",
        path: `/api/books/${first.id}`,
        status: 400,
        ...body,
      })),
      ...[second.id, "nothing"].flatMap((id) =>
        [{ method: "GET" }, { method: "PATCH", json: { read: true } }, { method: "DELETE" }].map(
          (request) => ({
            path: `/api/books/${id}`,
            status: 404,
            ...request,
          }),
        ),
      ),
    ]);
    for (const refusal of refusals) refusal.expectJson({ error: /\S/ });
    await expectBooks(app, [third, first]);
  },

  async page(tools) {
    const { expect, random } = tools;
    const app = await startAfresh(tools);
    async function expectPage(books: Awaited<ReturnType<typeof addBook>>[]) {
      const page = await app.get("/", { status: 200 });
      const headings = page.all("h1").map(({ text }) => text);
      expect("the page's <h1>", headings, page.text).toContain("Reading list");
      const rows = page.all("li[data-id]");
      const marks = rows.map((row) => [row.attribute("data-id"), row.attribute("data-read")]);
      expect("data-id and data-read of each <li>", marks, page.text).toBe(
        books.map(({ id, read }) => [String(id), String(read)]),
      );
      for (const [index, { id, title, author }] of books.entries()) {
        for (const part of [title, author])
          expect(`the text of book ${id}`, rows[index]?.text).toContain(part);
      }
      const unread = books.filter(({ read }) => !read).length;
      expect("the text of #unread", page.one("#unread").text).toBe(String(unread));
    }

    await expectPage([]);
    const [first, second, third] = await addThree(tools, app);
    const marked = await addBook(tools, app, `<b>${random.word()}</b> &amp; <i>`);
    await expectPage([marked, third, second, first]);
    await mark(app, first, true);
    await remove(app, third);
    await expectPage([marked, second, { ...first, read: true }]);
  },

  async persist(tools) {
    const app = await startAfresh(tools);
    const [first, second, third] = await addThree(tools, app);
    await mark(app, first, true);
    await remove(app, second);
    await app.restart();
    const fourth = await addBook(tools, app);
    await expectBooks(app, [fourth, third, { ...first, read: true }]);
    await app.kill();
    (await tools.sqlite("app.db")).expectToHold(first.title, fourth.title);
  },
} satisfies Gates;
