import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hasCallInText } from "./calls-in-text.ts";

const TOOLS = ["book_room", "cancelRoom", "run", "search"];

test.each([
  '<tool_call>{"name": "anything"',
  '[TOOL_CALLS] [{"name": "book_room"}]',
  '```json\n{"name": "book_room", "arguments": {"floor": <FLOOR>}}\n```',
  "{'tool': 'book_room', 'floor': 3",
  "{name: book_room, arguments: {floor: 3}}",
  '{"name": "invented_tool", "parameters": {"floor": 3}}',
  '{"book_room": {"floor": 3}}',
  "tool: book_room\nargs:\n  floor: 3",
  'Action: search\nAction Input: "rooms"',
  "<book_room><floor>3</floor></book_room>",
  'book_room(floor=3, name="Ada")',
  "book\\_room(3)",
  'functions.cancelRoom({"id": 4})',
  'book_room {"floor": 3}',
  "book_room floor=3",
  'You can use `book_room` like so:\n```json\n{\n  "floor": 3\n}\n```',
  "Call `book_room` with these arguments:\n- floor: 3",
  "To reserve it, I will use the `book_room` function.",
  "I’ll call cancelRoom for booking 4. Anything else?",
  "The **book_room** tool will be called for the third floor.",
  "Calling book_room now.",
  "I have called `book_room` and the room is yours.",
  "Let me use the search tool.",
  "I need to reserve it. I will use `book_room`.",
  'merge_pull_request(owner="tidewater", repo="kelp", number=317)',
  '[orderLunch(dish="soup")]\n',
  "```tool_code\norder_lunch(count=2)\n```",
  '{"tool":"merge_pull_request","owner":"a"}',
  "book_room\nowner: a\nrepo: b\nnumber: 19",
  "**book_room**\r\nfloor: 3",
  "book_room floor: 3, name: Ada",
  "book_room(tidewater, kelp, 19)",
  "{name: book_room, owner: a}",
  'to=functions.book_room json {"owner":"a"}',
])("a call in text: %j", (content) => {
  expect(hasCallInText(content, TOOLS)).toBe(true);
});

test.each([
  "",
  "I have book_room and cancelRoom, and neither orders lunch.",
  "You can use the `book_room` tool for that.",
  "`book_room(floor, name)` reserves a room.",
  "Its signature is book_room(floor: int, name: str).",
  "book_room (the booking tool) does not apply.",
  "If you give me a floor, I will call `book_room`.",
  "Which floor do you want? I'll use book_room straight away.",
  "Please provide the floor. Then I will run `book_room`.",
  "Sure, I'll use `book_room` for that. I just need the floor and name.",
  "I will use `book_room`. Kindly provide the floor.",
  "I will use `book_room`. Specify the floor first.",
  "I'll run book_room after your go-ahead.",
  "I'll run `book_room` on your signal.",
  "book_room\nfloor: integer\nname: string",
  "book_room\nArguments: floor, name",
  "**book_room**\nPurpose: reserves a room",
  "book_room(floor, name)",
  "```python\nmake_pool(size=3)\n```",
  'The bug is in this line:\n\nopen_file(mode="w")',
  'open_file(mode="w") truncates it (always)',
  'print(end="")',
  '```js\nconst id = book_room(floor, "Ada");\nrun(job, 3);\nconst step = { name: run, retries: 2 };\n```',
  '{"tool": "eslint", "errors": 0}',
  "I will not call book_room, as you asked.",
  "Calling book_room would reserve it for the whole day.",
  "I will run the tests and search the code.",
  "results.search(pattern='x') finds it.",
  'Here is the record: {"name": "Ada", "floor": 3}',
  "```yaml\nname: nightly\nargs:\n  - --fast\n```",
])("an ordinary answer: %j", (content) => {
  expect(hasCallInText(content, TOOLS)).toBe(false);
});

test("any tool name is read as text, never as a pattern", async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[!#-&(-[\]-~]{1,12}$/), (name) => {
      expect(hasCallInText(`{"name": "${name}"}`, [name])).toBe(true);
      expect(hasCallInText("A plain answer.", [name])).toBe(false);
    }),
    { seed: 1, numRuns: 50 },
  );
});
