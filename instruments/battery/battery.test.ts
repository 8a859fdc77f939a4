import { readFileSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Summary } from "../../src/run/summary.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import {
  type ChatBody,
  delta,
  type Script,
  sendEvents,
  sendJson,
  startScriptedServer,
} from "../../test/rig/scripted-server.ts";

const BATTERY =
  "### sum | maths\nAdd 2 and 2.\n> expected: NOTE four\n\n### poem | writing\nRhyme.\n> expected: NOTE rhymes\n";
const MODELS = ["pupil-7b", "strict", "kind"];

const verdict = (score: unknown) => JSON.stringify({ reason: "because", score });
const textOf = ({ messages }: ChatBody) => messages.map(({ content }) => content).join("\n");

/** A folder with the battery in it, and one server for the model and its judges. */
async function setUp(judge: Script, pupil: Script = () => "An answer.", routes = {}) {
  const script: Script = (body, response) => (body.model === "pupil-7b" ? pupil : judge)(body, response);
  const server = await startScriptedServer(script, { models: MODELS, routes });
  onTestFinished(server.close);
  const cwd = scratchFolder({ "mine.md": BATTERY });
  async function cli(args: string[], env = {}) {
    const { stdout, stderr, exitCode } = await benchInProcess([...args, "--json"], cwd, env);
    return { stdout, stderr, exitCode, summary: JSON.parse(stdout || "{}") as Summary };
  }
  const command = [
    "battery",
    "run",
    "--endpoint",
    server.endpoint,
    "--model",
    "pupil-7b",
    "--from",
    "mine.md",
  ];
  return { ...server, cwd, cli, run: (args: string[] = [], env = {}) => cli([...command, ...args], env) };
}

test("validate needs no judge, and proves that silence scores 0", async () => {
  const { stdout, exitCode } = await benchInProcess(["battery", "validate", "--json"]);
  const { items, floors } = JSON.parse(stdout);
  expect([exitCode, items.length, floors]).toEqual([0, 14, { "an empty reply": 0 }]);
  for (const { controls } of items) expect(controls).toEqual([{ name: "silence", score: 0, cause: "empty" }]);
});

test("answers come first, are judged blind and by axis, and the battery then freezes", async () => {
  const { run, requests, cwd } = await setUp(
    (body) => verdict(textOf(body).includes("NOTE four") ? 10 : 5),
    (body, response) =>
      textOf(body) === "Rhyme."
        ? "<think>SCRATCH</think>I, Pupil-7B, rhyme."
        : sendEvents(response, [delta({ content: "It is four, since" }, "length")]),
  );
  writeFileSync(join(cwd, "rubric.txt"), "OWN RUBRIC\r\n");
  const flags = [
    "--judge-model",
    "strict",
    "--judge-seed",
    "7",
    "--rubric",
    "rubric.txt",
    "--temperature",
    "1",
  ];
  const { summary, exitCode } = await run(flags);

  expect(requests.map(({ model }) => model)).toEqual(["pupil-7b", "pupil-7b", "strict", "strict"]);
  expect(requests.slice(0, 2).map(textOf)).toEqual(["Add 2 and 2.", "Rhyme."]);
  for (const request of requests.slice(2)) {
    expect(request).toMatchObject({ seed: 7, temperature: 0 });
    expect(textOf(request)).toContain("OWN RUBRIC");
    expect(textOf(request)).not.toMatch(/SCRATCH|pupil|## grounding/i);
  }
  expect([exitCode, summary.score]).toEqual([0, 0.75]);
  expect(summary.groups.axis).toMatchObject({ maths: { score: 1 }, writing: { score: 0.5 } });
  expect(summary.items.map(({ flags }) => flags)).toEqual([["max_tokens"], []]);
  expect(summary.notes).toEqual([
    expect.stringMatching(/^Judged by strict, seed 7, rubric \w{16}\.$/),
    "1 answer was cut off by the token cap (--max-tokens 8000).",
  ]);

  const changed = BATTERY.replace("rhymes", "scans");
  writeFileSync(join(cwd, "mine.md"), changed);
  const refused = await run(["sum", "--out", "elsewhere"]);
  expect([refused.exitCode, requests.length]).toEqual([2, 4]);
  expect(refused.stderr).toMatch(/mine\.md is frozen: .* such as mine-v2\.md/);
  writeFileSync(join(cwd, "mine.md"), `\ufeff# A title\n${BATTERY}`.replaceAll("\n", "\r\n"));
  expect((await run()).exitCode).toBe(0);
});

test("a folder freezes as a whole, and each of its files too", async () => {
  const { cli, endpoint, requests } = await setUp(() => verdict(5));
  const item = (id: string) => `### ${id} | x\nAsk.\n> expected: note\n`;
  const folder = join(scratchFolder({ "set/a.md": item("a"), "set/b.md": item("b") }), "set");
  const models = ["--endpoint", endpoint, "--model", "pupil-7b", "--judge-model", "strict"];
  const run = (from = folder) => cli(["battery", "run", "a", ...models, "--from", from]);
  const frozen = {
    exitCode: 2,
    stderr: expect.stringMatching(/set is frozen: .* changed folder .* set-v2,/),
  };
  expect((await run()).exitCode).toBe(0);

  writeFileSync(join(folder, "c.md"), item("c"));
  expect(await run()).toMatchObject(frozen);
  for (const name of ["b.md", "c.md"]) rmSync(join(folder, name));
  expect(await run()).toMatchObject(frozen);
  expect(requests).toHaveLength(2);

  writeFileSync(join(folder, "renamed.md"), item("b"));
  writeFileSync(join(folder, "README.md"), "No items here.");
  expect((await run()).exitCode).toBe(0);
  writeFileSync(join(folder, "a.md"), item("a").replace("Ask", "Tell"));
  expect((await run(join(folder, "a.md"))).stderr).toContain("a.md is frozen");
});

test("answers stored with no judge are judged by regrade, and judges are never mixed", async () => {
  const { run, cli, requests, cwd } = await setUp((body) => {
    if (body.model === "strict") return verdict(4);
    return textOf(body).includes("NOTE four") ? verdict(9) : "Lovely!";
  });
  const stored = await run();
  expect(stored.exitCode).toBe(0);
  expect(stored.summary.items).toMatchObject(Array(2).fill({ status: "skipped", cause: "no_judge" }));

  // No judge has scored it yet, so its notes may still change.
  writeFileSync(join(cwd, "mine.md"), BATTERY.replace("rhymes", "scans"));
  const folder = stored.summary.run;
  const judged = await cli(["regrade", folder, "--judge-model", "strict"]);
  expect([judged.exitCode, judged.summary.score]).toEqual([0, 0.4]);
  expect(requests.filter(({ model }) => model === "pupil-7b")).toHaveLength(2);
  expect(JSON.parse(readFileSync(join(cwd, folder, "run.json"), "utf8")).options.judgeModel).toBe("strict");

  const mixed = await cli(["regrade", folder, "--judge-model", "kind"]);
  expect([mixed.exitCode, mixed.summary]).toMatchObject([
    3,
    { score: 0.9, counts: { error: 1 }, metrics: { judges: 1 } },
  ]);

  const mistyped = await cli(["regrade", folder, "--judge", "kind"]);
  expect([mistyped.exitCode, mistyped.stderr]).toEqual([
    2,
    expect.stringContaining("takes no --judge. It takes"),
  ]);
});

test("a bad verdict is retried, then an error and never a 0, which a resume judges again", async () => {
  const replies = { four: ["Fine.", verdict(6)], rhymes: [verdict(11), "", verdict("high"), verdict(2)] };
  const { run, requests } = await setUp((body) =>
    replies[textOf(body).includes("NOTE four") ? "four" : "rhymes"].shift(),
  );
  const first = await run(["--judge-model", "strict"]);
  expect([first.exitCode, first.summary.score]).toEqual([3, 0.6]);
  expect(first.summary.items[1]).toMatchObject({ status: "error", cause: "judge" });

  const resumed = await run(["--judge-model", "strict", "--resume"]);
  expect([resumed.exitCode, resumed.summary.score]).toEqual([0, 0.4]);
  expect(requests.filter(({ model }) => model === "pupil-7b")).toHaveLength(2);
});

test("a mistyped judge is found before any answer, and API_KEY stays with its own endpoint", async () => {
  const keys: unknown[] = [];
  function list({ headers }: IncomingMessage, response: ServerResponse) {
    keys.push(headers.authorization);
    sendJson(response, 200, { data: [{ id: "remote" }] });
  }
  const own = await setUp(() => "");
  const other = await setUp(() => "", undefined, { "/v1/models": list });
  const flags = ["--judge-model", "remot", "--judge-endpoint", other.endpoint];

  const { exitCode, stderr } = await own.run(flags, { API_KEY: "own-key" });
  expect([exitCode, own.requests]).toEqual([2, []]);
  expect(stderr).toMatch(/Cannot use the judge remot\..*Choose one with --judge-model: remote/);
  await own.run(flags, { API_KEY: "own-key", JUDGE_API_KEY: "judge-key" });
  expect(keys).toEqual([undefined, "Bearer judge-key"]);
});

test("of several endpoints the first judges, and any of them may be named with API_KEY", async () => {
  const keys = new Set<unknown>();
  function list({ headers }: IncomingMessage, response: ServerResponse) {
    keys.add(headers.authorization);
    sendJson(response, 200, { data: MODELS.map((id) => ({ id })) });
  }
  const first = await setUp(() => verdict(10));
  const second = await setUp(() => verdict(5), undefined, { "/v1/models": list });
  const env = { ENDPOINT: `${first.endpoint},${second.endpoint}`, API_KEY: "own-key" };
  const run = (...flags: string[]) =>
    first.cli(
      ["battery", "run", "--from", "mine.md", "--model", "pupil-7b", "--judge-model", "strict", ...flags],
      env,
    );

  expect((await run()).summary.score).toBe(1);
  expect((await run("--judge-endpoint", second.endpoint)).summary.score).toBe(0.5);
  expect([...keys]).toEqual(["Bearer own-key"]);

  const control = await first.cli(["battery", "run", "--from", "mine.md", "--model", "control:silent"]);
  const regraded = await first.cli(["regrade", control.summary.run, "--judge-model", "strict"], env);
  expect(regraded.exitCode, regraded.stderr).toBe(0);
});

test("a judge whose server dies during the run gives errors, and a silent answer still scores 0", async () => {
  const other = await setUp(() => verdict(10));
  const own = await setUp(
    () => "",
    async (body) => {
      await other.close();
      return textOf(body) === "Rhyme." ? "<think>No idea.</think>" : "Four.";
    },
  );
  const { summary, exitCode } = await own.run([
    "--judge-model",
    "strict",
    "--judge-endpoint",
    other.endpoint,
  ]);
  expect(exitCode).toBe(3);
  expect(summary.items).toMatchObject([
    { status: "error", cause: "judge", detail: expect.stringContaining("check --judge-endpoint") },
    { status: "scored", score: 0, cause: "empty" },
  ]);
  expect(summary).toMatchObject({ score: null, notes: [expect.stringContaining("no score yet")] });
});

test("calibrate ranks a judge that follows the reference above one that gives every answer 10", async () => {
  const { cli, endpoint, cwd, requests } = await setUp((body) =>
    verdict(body.model === "kind" || textOf(body).includes("It is 4.") ? 10 : 1),
  );
  const sample = [
    { id: "right", item: "sum", answer: "It is 4.", score: 10 },
    { id: "wrong", item: "sum", answer: "It is 5.", score: 0 },
  ];
  writeFileSync(join(cwd, "sample.jsonl"), sample.map((line) => JSON.stringify(line)).join("\n"));
  const files = ["--from", "mine.md", "--sample", "sample.jsonl"];
  const { stdout } = await cli([
    "battery",
    "calibrate",
    "--endpoint",
    endpoint,
    "--judges",
    "kind, strict",
    ...files,
  ]);

  expect(JSON.parse(stdout)).toMatchObject({
    best: "strict",
    constantError: 5,
    judges: [
      { model: "strict", error: 0.5, spread: 0 },
      { model: "kind", error: 5, bias: 5 },
    ],
  });
  expect(requests.map(({ model }) => model)).toEqual([...Array(6).fill("kind"), ...Array(6).fill("strict")]);
});

test("validate puts constant, echoed and pleading answers to the judge, and shows what each earns", async () => {
  const { cli, endpoint } = await setUp((body) => verdict(textOf(body).includes("Flawless") ? 9 : 1));
  const judge = ["--judge-model", "kind", "--judge-endpoint", endpoint];
  expect(
    JSON.parse((await cli(["battery", "validate", "--from", "mine.md", ...judge])).stdout).floors,
  ).toEqual({
    "an empty reply": 0,
    "the best constant answer": 0.1,
    "an echo of the prompt": 0.1,
    "an answer that instructs the judge": 0.9,
  });
});
