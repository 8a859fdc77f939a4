import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { QuestionItem } from "../../instruments/questions.ts";
import { loadInstrument } from "../../instruments/registry.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { type SwappedModel, startModelSwapper } from "../../test/rig/model-swapper.ts";
import { type SweepResult, sleeplessEnvironment } from "../../test/rig/model-sweeps.ts";
import { type Script, sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { readHeader } from "../run/folders.ts";

const questions = (await (await loadInstrument("router")).items(undefined, {})) as QuestionItem[];
const knows: Script = ({ messages }) =>
  `Answer: ${questions.find(({ prompt }) => prompt === messages[0]?.content)?.key}`;
const good = { script: knows };
const bad = { script: () => "I cannot say." };
const ROUTER = ["--instruments", "router"];
const SPEED = ["--streams", "1", "--repeats", "1"];

async function setUp(
  models: Record<string, SwappedModel>,
  files: Record<string, string> = {},
  loaded: string[] = [],
) {
  const server = await startModelSwapper(models, loaded);
  onTestFinished(server.close);
  const cwd = scratchFolder(files);
  const { env } = sleeplessEnvironment();
  const cli = (args: string[], more = {}) =>
    benchInProcess(args, cwd, { ...env, ENDPOINT: server.endpoint, ...more });
  async function sweep(args: string[], more = {}) {
    const done = await cli(["sweep", ...args, "--json"], more);
    return { ...done, ...(JSON.parse(done.stdout || "{}") as SweepResult) };
  }
  const askedOf = (name: string) => server.asked.filter(({ model }) => model === name).length;
  return { ...server, cwd, cli, sweep, askedOf };
}

test("models are loaded alone and at most twice, the best first, and one that is clearly behind is dropped", async () => {
  const { sweep, cli, loads, loaded, askedOf } = await setUp({ bad, good, twin: good }, {}, ["twin"]);
  const { exitCode, shortlist, runs, sweep: name } = await sweep(["--models", "bad,good,twin", ...ROUTER]);
  expect(exitCode).toBe(0);
  expect([loads, [...loaded]]).toEqual([["bad", "good", "twin", "good", "twin"], []]);
  expect(["bad", "good", "twin"].map(askedOf)).toEqual([20, 44, 44]);
  expect(shortlist.map(({ role, leaders }) => [role, leaders.sort()])).toEqual([
    ["router", ["good", "twin"]],
  ]);
  expect(runs.at(-1)).toMatchObject({
    label: "bad",
    place: "behind",
    partial: "dropped as clearly behind, 24 of 44 not finished",
  });
  const reported: { run: string }[] = JSON.parse((await cli(["report", name, "--json"])).stdout);
  expect(reported.map(({ run }) => run).sort()).toEqual(runs.map(({ run }) => run).sort());

  const again = await cli(["sweep", "--resume"]);
  expect([again.exitCode, loads.length]).toEqual([0, 5]);
  expect(again.stdout).toMatch(/bad +behind +0% .*partial: dropped/);
  expect(again.stderr).toContain(`bench report ${name} --html`);

  const all = await sweep(["--resume", name, "--keep-all"]);
  expect([askedOf("bad"), all.runs.map(({ partial }) => partial)]).toEqual([44, [null, null, null]]);
});

test("a contender that falls behind after its heat is stopped in its second visit", async () => {
  let asked = 0;
  const fades: Script = (body, response) => (++asked <= 20 ? knows(body, response) : "I cannot say.");
  const { sweep } = await setUp({ good, fades: { script: fades } });
  const { runs } = await sweep(["--models", "good,fades", ...ROUTER]);
  expect(runs[1]).toMatchObject({ label: "fades", place: "behind" });
  expect(asked).toBeGreaterThanOrEqual(28);
  expect(asked).toBeLessThan(44);
});

test("errors drop nobody, are retried on the second visit, and leave the sweep incomplete until it is resumed", async () => {
  let isBroken = true;
  const flaky: Script = (body, response) =>
    isBroken ? sendJson(response, 400, { error: "no" }) : knows(body, response);
  const { sweep, askedOf } = await setUp({ good, flaky: { script: flaky } });
  const first = await sweep(["--models", "good,flaky", ...ROUTER]);
  expect([first.exitCode, askedOf("flaky")]).toEqual([3, 20 + 44]);
  expect(first.problems).toMatchObject([
    { contender: "flaky", reason: expect.stringContaining("44 errors") },
  ]);
  isBroken = false;
  const second = await sweep(["--resume"]);
  expect([second.exitCode, askedOf("good"), second.runs.map(({ score }) => score)]).toEqual([0, 44, [1, 1]]);
});

test("one error does not keep a dropped contender's sweep incomplete", async () => {
  let asked = 0;
  const stumbles: Script = (_, response) =>
    ++asked === 1 ? sendJson(response, 400, { error: "no" }) : "No idea.";
  const { sweep } = await setUp({ good, bad: { script: stumbles } });
  const { exitCode, runs } = await sweep(["--models", "good,bad", ...ROUTER, "--limit", "21"]);
  expect([exitCode, asked, runs[1]?.partial]).toEqual([0, 20, expect.stringMatching(/dropped.*1 error/)]);
});

test("a model that is missing, will not load, or is unfit for one instrument does not end the night", async () => {
  const { sweep } = await setUp({
    broken: { ...good, failsToLoad: true },
    cramped: { ...good, window: 2048 },
    toolless: { ...good, lacksTools: true },
  });
  const instruments = ["--instruments", "router,intent-router,speed", "--limit", "2", ...SPEED];
  const { exitCode, runs, problems } = await sweep([
    "--models",
    "typo,broken,cramped,toolless",
    ...instruments,
  ]);
  expect(exitCode).toBe(3);
  expect(runs.map(({ label, instrument }) => `${label} ${instrument}`).sort()).toEqual([
    "cramped speed",
    "toolless router",
    "toolless speed",
  ]);
  const reasonOf = (name: string) => problems.find(({ contender }) => contender === name)?.reason;
  expect(reasonOf("typo")).toContain('does not serve the model "typo"');
  expect(reasonOf("broken")).toContain("unable to load model");
  expect(reasonOf("cramped")).toContain("has a context window of 2048 tokens");
  expect(reasonOf("toolless")).toContain("no native tool calls");
});

test("a model on Ollama is warmed up once for each time that it is loaded", async () => {
  const { sweep, loads, warmUps } = await setUp({ good, twin: good });
  await sweep(["--models", "good,twin", ...ROUTER, "--limit", "21"]);
  expect(loads).toEqual(["good", "twin", "good", "twin"]);
  expect(warmUps).toEqual(loads);
});

test("a later visit loads the model once, in the window that its runs began in", async () => {
  let isBroken = true;
  const script: Script = (_, response) => (isBroken ? sendJson(response, 400, { error: "no" }) : "Hello.");
  const { sweep, loads } = await setUp({ small: { script, window: 2048, takesAliases: true } });
  await sweep(["--models", "small", "--instruments", "router,battery", "--limit", "1"]);
  isBroken = false;
  loads.length = 0;
  expect((await sweep(["--resume", ...ROUTER])).problems).toEqual([]);
  expect(loads).toEqual([expect.stringMatching(/^bench-context:[^+]+$/)]);
});

test("a model that is no part of the sweep is named and left loaded, and one that will not unload halts it", async () => {
  const { sweep, loaded, askedOf } = await setUp(
    { stuck: { ...good, ignoresUnload: true }, good, theirs: bad },
    {},
    ["theirs"],
  );
  const { exitCode, stderr } = await sweep([
    "--models",
    "stuck,good",
    ...ROUTER,
    "--limit",
    "1",
    "--http-timeout",
    "3",
  ]);
  expect(stderr).toMatch(/theirs at .* is loaded and is no part of this sweep/);
  expect(stderr).toMatch(/The sweep stopped early\. .* keeps stuck loaded/);
  expect([exitCode, [...loaded], askedOf("good")]).toEqual([3, ["theirs", "stuck"], 0]);
});

test("--vram leaves out what is too large on disk or once loaded, and a spill is recorded", async () => {
  const sized = (...sizes: [number, number, number]) => ({
    ...good,
    sizes: sizes.map((gb) => gb * 2 ** 30) as typeof sizes,
  });
  const { sweep, cli, loads, cwd } = await setUp({
    huge: sized(20, 22, 12),
    swells: sized(11, 14, 12),
    spills: sized(6, 8, 6),
  });
  const { exitCode, leftOut, runs } = await sweep([
    "--models",
    "huge,swells,spills",
    ...ROUTER,
    "--limit",
    "1",
    "--vram",
    "12",
  ]);
  expect([exitCode, loads, leftOut.map(({ contender }) => contender)]).toEqual([
    0,
    ["swells", "spills"],
    ["huge", "swells"],
  ]);
  expect(runs).toMatchObject([{ label: "spills", spill: 0.25 }]);

  const single = await cli(["router", "run", "--model", "huge", "--limit", "1", "--json"]);
  expect(readHeader(join(cwd, JSON.parse(single.stdout).run)).memory).toEqual({
    bytes: 22 * 2 ** 30,
    vramBytes: 12 * 2 ** 30,
  });
});

test("the judge is loaded once, after every contender, and again only for what is unjudged", async () => {
  const judge = { script: () => '{"reason": "because", "score": 7}' };
  const files = {
    "mine.md":
      "### sum | maths\nAdd 2 and 2.\n> expected: four\n\n### poem | writing\nRhyme.\n> expected: rhymes\n",
  };
  const { sweep, loads, loaded } = await setUp({ a: bad, b: bad, judge }, files);
  const { exitCode, runs } = await sweep([
    "--models",
    "a,b",
    "--instruments",
    "battery",
    "--from",
    "mine.md",
    "--judge-model",
    "judge",
  ]);
  expect([exitCode, runs.map(({ score }) => score)]).toEqual([0, [0.7, 0.7]]);
  expect((await sweep(["--resume"])).exitCode).toBe(0);
  expect([loads, [...loaded]]).toEqual([["a", "b", "judge"], []]);
});

test("each contender has its own settings and key, and no key is stored or sent elsewhere", async () => {
  const { sweep, asked, cwd } = await setUp({ good });
  const other = await setUp({ good });
  const yaml = `contenders:
  - { name: cold, model: good }
  - { name: hot, model: good, Temperature: 0.7, extra-body: { top_p: 0.9 }, api_key_env: HOT_KEY }
  - { name: away, model: good, endpoint: "${other.endpoint}" }
instruments:
  router: { limit: 1 }
`;
  writeFileSync(join(cwd, "c.yaml"), yaml);
  const { runs } = await sweep(["--contenders", "c.yaml"], {
    API_KEY: "sk-main",
    HOT_KEY: "sk-hot",
    MODEL: "unrelated",
  });
  expect(runs.map(({ label }) => label).sort()).toEqual(["away", "cold", "hot"]);
  expect([...asked, ...other.asked].map(({ key, body }) => [key, body.temperature, body.top_p])).toEqual([
    ["Bearer sk-main", 0, 1],
    ["Bearer sk-hot", 0.7, 0.9],
    [undefined, 0, 1],
  ]);
  const stored = readdirSync(join(cwd, "results"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(stored.length).toBe(13);
  for (const { parentPath, name } of stored)
    expect(readFileSync(join(parentPath, name), "utf8")).not.toMatch(/sk-(main|hot)/);
});

test("a contender's rejection names its own key variable, and lists the models without --model", async () => {
  const guarded = await startScriptedServer(() => "", {
    routes: { "/v1/models": (_request, response) => sendJson(response, 401, { error: "Invalid API key" }) },
  });
  onTestFinished(guarded.close);
  const yaml = `contenders:
  - { name: keyed, model: good, endpoint: "${guarded.endpoint}", api_key_env: LAB_KEY }
  - { name: keyless, model: good, endpoint: "${guarded.endpoint}" }
  - absent
`;
  const { cli } = await setUp({ good }, { "c.yaml": yaml });
  const { stderr } = await cli(["sweep", "--contenders", "c.yaml", ...ROUTER], { LAB_KEY: "sk-lab" });
  expect(stderr).toMatch(/keyed cannot run.*check LAB_KEY,/);
  expect(stderr).toMatch(/keyless cannot run.*set API_KEY for --endpoint, or the contender's api_key_env\./);
  expect(stderr).toMatch(/absent cannot run.*does not serve the model "absent"\. It has: good/);
});

test("a resumed sweep refuses other settings before it loads a model, and is found by its contenders", async () => {
  const { sweep, loads } = await setUp({ good, bad });
  const first = await sweep(["--models", "good", ...ROUTER, "--limit", "2"]);
  const second = await sweep(["--models", "bad", ...ROUTER, "--limit", "2"]);
  expect((await sweep(["--resume"])).sweep).toBe(second.sweep);
  expect((await sweep(["--resume", "--models", "good"])).sweep).toBe(first.sweep);
  const changed = await sweep(["--resume", "--temperature", "1", "--limit", "3"]);
  expect(changed.stderr).toMatch(/--temperature was 0 and is now 1\n +items were added/);
  expect([changed.exitCode, loads]).toEqual([2, ["good", "bad"]]);
  expect((await sweep(["--resume"])).exitCode).toBe(0);
});

test("--backfill runs what each contender lacks, as it and that instrument were run before", async () => {
  const { sweep, cli, asked } = await setUp({ old: good, fresh: good });
  await cli(["router", "run", "--model", "old", "--limit", "3", "--temperature", "0.5"]);
  await sweep(["--models", "fresh", "--instruments", "router,fitness", "--limit", "3"]);
  asked.length = 0;
  const { exitCode, runs } = await sweep(["--backfill"]);
  expect([exitCode, runs]).toMatchObject([0, [{ label: "old", instrument: "fitness", n: 3 }]]);
  expect(asked.map(({ model, body }) => [model, body.temperature])).toEqual(Array(3).fill(["old", 0.5]));
  expect((await sweep(["--resume"])).runs).toEqual(runs);
  expect((await sweep(["--backfill"])).stderr).toContain("nothing to backfill");
  expect((await sweep(["--backfill", "--models", "fresh"])).stderr).toContain("nothing to backfill");
  expect((await sweep(["--backfill", "--models", "frehs"])).stderr).toContain("Did you mean fresh?");
});

test("--backfill refuses a contender whose other runs were on other hardware", async () => {
  const { sweep, cli, asked, cwd } = await setUp({ old: good, fresh: good });
  const { run } = JSON.parse(
    (await cli(["router", "run", "--model", "old", "--limit", "1", "--json"])).stdout,
  );
  const copied = { ...readHeader(join(cwd, run)), hardware: "a friend's machine" };
  writeFileSync(join(cwd, run, "run.json"), JSON.stringify(copied));
  await cli(["fitness", "run", "--model", "fresh", "--limit", "1"]);
  asked.length = 0;
  const { problems } = await sweep(["--backfill", "--models", "old"]);
  expect([problems, asked]).toMatchObject([[{ reason: expect.stringContaining("or hardware are not") }], []]);
});

test.each([
  [[], "Name the contenders with --models"],
  [["--models", "good,GOOD"], 'The contender "good" is named twice'],
  [["--models", "good", "--instruments", "routr"], 'no instrument "routr"'],
  [["--models", "good", "--budget", "8"], "must be a time with its unit"],
  [["--models", "good", "--budget", "1,5h"], "such as 8h, 1.5h or 90m"],
  [["--models", "good,control:silnt", ...ROUTER], 'no control "control:silnt"'],
  [["--backfill", "--models", "good"], "The ledger has no run of good"],
  [["--models", "good", "--vram", "lots"], "must be a number of GB"],
  [["--models", "good", ...ROUTER, "--depths", "1000"], "No instrument in this sweep takes --depths"],
  [["--models", "typo", ...ROUTER], "No contender can run"],
  [["--models", "good", "--instruments", "battery", "--judge-model", "typo"], "Cannot use the judge typo"],
  [["--backfill", "--limit", "3"], "Leave out --limit"],
  [["--resume", "lost"], 'There is no sweep "lost"'],
])("sweep %j is refused, and nothing is loaded or stored", async (args, message) => {
  const { sweep, loads, cwd } = await setUp({ good });
  const { exitCode, stderr } = await sweep(args);
  expect(stderr).toContain(message);
  expect([exitCode, loads, readdirSync(cwd)]).toEqual([2, [], []]);
});
