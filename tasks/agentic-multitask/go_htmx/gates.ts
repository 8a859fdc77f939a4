import type { Element, Gates, GateTools, Reply } from "bench/gates";

const HTMX = { "HX-Request": "true" };

/** The app on a new database, and readers that hold its HTML to the plan. */
async function open({ start, random, expect }: GateTools) {
  const database = random.path("todos.db");
  const app = await start("/tmp/product", { env: { DB_PATH: database } });

  function itemOf(item: Element) {
    expect("the id of an item", item.attribute("id")).toMatch(/^todo--?\d+$/);
    const id = item.attribute("id")?.slice("todo-".length);
    const swap = `[hx-target="#todo-${id}"][hx-swap="outerHTML"]`;
    item.one(`[hx-post="/todos/${id}/toggle"]${swap}`);
    item.one(`[hx-delete="/todos/${id}"]${swap}`);
    const done = item.attribute("class")?.split(/\s+/).includes("done") ?? false;
    return { path: `/todos/${id}`, title: item.one(".title").text, done };
  }

  function asHtml(kind: "page" | "fragment", reply: Reply) {
    expect(`the Content-Type of a ${kind}`, reply.headers["content-type"]).toMatch(/^text\/html/i);
    const frame = reply.text.match(/<(html|body)\b/gi)?.map((tag) => tag.slice(1).toLowerCase()) ?? [];
    expect(`the html and body tags of a ${kind}`, frame, reply.text).toBe(
      kind === "page" ? ["html", "body"] : [],
    );
    if (kind === "fragment")
      expect("the forms for a new to-do in a fragment", reply.all('form[action="/todos"]').length).toBe(0);
    return reply;
  }

  const page = async (query = "") => asHtml("page", await app.get(`/${query}`, { status: 200 }));
  const itemsOf = (reply: Reply) => reply.one("ul#todos").all("li").map(itemOf);

  /** What a plain browser does. */
  async function submit(send: typeof app.post, path: string, form?: Record<string, string>) {
    const { headers } = await send(path, { form, status: 303 });
    expect(`the Location after ${path}`, headers.location).toMatch(/^(http:\/\/[^/]+)?\/$/);
  }

  /** Adds these to an empty list, and gives their items by the same names. */
  async function add<Name extends string>(titles: Record<Name, string>) {
    const entries = Object.entries<string>(titles);
    for (const [, title] of entries) await submit(app.post, "/todos", { title });
    const items = itemsOf(await page());
    expect("the list", items).toMatch(entries.map(([, title]) => ({ title: title.trim(), done: false })));
    return Object.fromEntries(entries.map(([name], index) => [name, items[index]])) as Record<
      Name,
      ReturnType<typeof itemOf>
    >;
  }

  return { app, database, itemOf, itemsOf, asHtml, page, submit, add };
}

const search = (q: string) => `?${new URLSearchParams({ q })}`;

export default {
  // The copy is what runs, since the model's tests may build and remove /tmp/app.
  build: ({ build }) => build("go build -o /tmp/app . && cp /tmp/app /tmp/product"),
  test: ({ test }) => test(),

  async serve(tools) {
    const { random, expect } = tools;
    const { app, itemsOf, asHtml, page, submit, add } = await open(tools);
    const empty = await page();
    empty.one('script[src="/htmx.js"]');
    empty.one('input[name="q"][hx-get="/"][hx-target="#todos"][hx-swap="outerHTML"]');
    const form = empty.one(
      'form[action="/todos"][hx-post="/todos"][hx-target="#todos"][hx-swap="beforeend"]',
    );
    form.one('input[name="title"]');
    expect("the form's method", form.attribute("method")).toMatch(/^post$/i);
    expect("the list of a new database", itemsOf(empty)).toBe([]);

    const word = random.word();
    const { first, second, third } = await add({
      first: `z ${word} ${random.word()}`,
      second: ` ${word.toUpperCase()} 100% `,
      third: `a${word}`,
    });
    expect("a search", itemsOf(await page(search(word)))).toBe([first, third]);
    expect("a search for %", itemsOf(await page(search("%")))).toBe([second]);
    expect("a search for a space that was trimmed", itemsOf(await page(search("100% ")))).toBe([]);
    const refused = asHtml("page", await app.post("/todos", { form: { title: " \t " }, status: 422 }));
    expect("the error for an empty title", refused.one("p.error").text).toMatch(/\S/);

    await submit(app.post, `${third.path}/toggle`);
    await submit(app.delete, second.path);
    await app.post(`${second.path}/toggle`, { status: 404 });
    await app.delete(second.path, { status: 404 });
    expect("the list after a toggle and a delete", itemsOf(await page())).toBe([
      first,
      { ...third, done: true },
    ]);
  },

  async fragments(tools) {
    const { random, expect } = tools;
    const { app, itemOf, itemsOf, asHtml } = await open(tools);
    const fragment = async (
      send: typeof app.post,
      path: string,
      form?: Record<string, string>,
      status = 200,
    ) => asHtml("fragment", await send(path, { form, headers: HTMX, status }));
    async function item(path: string, form?: Record<string, string>) {
      const reply = await fragment(app.post, path, form);
      expect(`lists in the fragment from ${path}`, reply.all("#todos").length, reply.text).toBe(0);
      return itemOf(reply.one("li"));
    }

    const title = random.word();
    const first = await item("/todos", { title });
    expect("the new item", first).toMatch({ title, done: false });
    const second = await item("/todos", { title: random.word() });
    for (const done of [true, false])
      expect("the toggled item", await item(`${first.path}/toggle`)).toBe({ ...first, done });

    const refused = await fragment(app.post, "/todos", { title: "" }, 422);
    expect("the error for an empty title", refused.one("p.error").text).toMatch(/\S/);
    expect("the list", itemsOf(await fragment(app.get, "/"))).toBe([first, second]);
    expect("a search", itemsOf(await fragment(app.get, `/${search(title)}`))).toBe([first]);

    const deleted = await app.delete(first.path, { headers: HTMX, status: 200 });
    expect("the body after a delete", deleted.text.trim()).toBe("");
    await app.delete(first.path, { headers: HTMX, status: 404 });
    expect("the list after a delete", itemsOf(await fragment(app.get, "/"))).toBe([second]);
  },

  async escaping(tools) {
    const { random, expect } = tools;
    const { app, itemOf, itemsOf, page } = await open(tools);
    const tag = `x-${random.word()}`;
    const title = `"'><${tag}>&amp; é</span><script>${random.word()}()</script> {{.}} %s'); --`;
    const options = { headers: HTMX, status: 200 };

    const added = await app.post("/todos", { form: { title }, ...options });
    expect("elements made from a title in the new item", added.all(tag).length, added.text).toBe(0);
    const item = itemOf(added.one("li"));
    expect("the title in the new item", item.title).toBe(title);

    const toggled = await app.post(`${item.path}/toggle`, options);
    expect("the title in the toggled item", itemOf(toggled.one("li")).title).toBe(title);
    const searched = await page(search(title));
    for (const reply of [await page(), await app.get("/", options), searched]) {
      expect("elements made from a title or a search", reply.all(tag).length, reply.text).toBe(0);
      expect("the list", itemsOf(reply)).toMatch([{ title }]);
    }
    expect("the value of the search box", searched.one('input[name="q"]').attribute("value")).toBe(title);
  },

  async persist(tools) {
    const { random, expect, sqlite } = tools;
    const { app, database, itemsOf, page, submit, add } = await open(tools);
    const { kept, done, deleted } = await add({
      kept: random.word(),
      deleted: random.word(),
      done: random.word(),
    });
    await submit(app.delete, deleted.path);
    await submit(app.post, `${done.path}/toggle`);

    await app.restart();
    const title = random.word();
    await submit(app.post, "/todos", { title });
    expect("the list after a restart", itemsOf(await page())).toMatch([
      kept,
      { ...done, done: true },
      { title },
    ]);
    await app.kill();
    (await sqlite(database)).expectToHold(kept.title, done.title, title);
  },
} satisfies Gates;
