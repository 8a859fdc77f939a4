import assert from "node:assert/strict";
import { test } from "node:test";
import { POST } from "../app/api/books/route.ts";

const post = (body: string) => POST(new Request("http://localhost/api/books", { method: "POST", body }));

test("a new book is unread", async () => {
  const response = await post('{"title": "Emma", "author": "Jane Austen"}');
  assert.equal(response.status, 201);
  assert.equal((await response.json()).read, false);
});

test("a blank title is refused", async () => {
  assert.equal((await post('{"title": " ", "author": "Jane Austen"}')).status, 400);
});
