// Internal objects are spread into JSON, so renaming a property can change a public key with no type error.
// After adding a key on purpose, update the lists with: npx vitest run test/public-keys.test.ts --update
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { isObject } from "../src/base/is-object.ts";
import { attemptSchema, gradeSchema, headerSchema } from "../src/run/records.ts";
import { scratchFolder } from "./rig/bench.ts";
import { benchInProcess } from "./rig/bench-in-process.ts";
import { sleeplessEnvironment } from "./rig/model-sweeps.ts";
import { startScriptedServer } from "./rig/scripted-server.ts";

/** Present only in a git checkout. */
const CHECKOUT_KEY = /bench\.(commit|dirty)$/;

function listKeyPaths(value, prefix = "") {
  if (Array.isArray(value)) return value.flatMap((element) => listKeyPaths(element, `${prefix}[]`));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    `${prefix}.${key}`,
    ...listKeyPaths(child, `${prefix}.${key}`),
  ]);
}

function listSchemaPaths({ properties = {}, items, additionalProperties, anyOf, oneOf }, prefix = "") {
  return [
    ...Object.entries(properties).flatMap(([key, child]) => [
      `${prefix}.${key}`,
      ...listSchemaPaths(child, `${prefix}.${key}`),
    ]),
    ...(items ? listSchemaPaths(items, `${prefix}[]`) : []),
    ...(additionalProperties ? listSchemaPaths(additionalProperties, `${prefix}.*`) : []),
    ...(anyOf ?? oneOf ?? []).flatMap((variant) => listSchemaPaths(variant, prefix)),
  ];
}

async function expectPinnedPaths(name, paths) {
  const text = `${[...new Set(paths)].sort().join("\n")}\n`;
  await expect.soft(text).toMatchFileSnapshot(`fixtures/public-keys/${name}.txt`);
}

const expectPinnedKeys = (name, value) =>
  expectPinnedPaths(
    name,
    listKeyPaths(value).filter((path) => !CHECKOUT_KEY.test(path)),
  );

let server;
beforeAll(async () => {
  server = await startScriptedServer(() => "Answer: A", { models: ["first", "second"] });
});
afterAll(() => server.close());

function createWorkspace() {
  const cwd = scratchFolder({ "bar.yaml": "min_gain: 0.05\nmax_group_loss: 0.5\nmax_slowdown: 100" });
  const env = {
    ...sleeplessEnvironment().env,
    ENDPOINT: server.endpoint,
    SANDBOX: "docker",
    DOCKER_HOST: `unix://${cwd}/none.sock`,
  };
  async function runJson(commandLine) {
    const { stdout, stderr } = await benchInProcess([...commandLine.split(" "), "--json"], cwd, env);
    expect(stdout, stderr).not.toBe("");
    return JSON.parse(stdout);
  }
  function readStoredFile(directory, name) {
    const text = readFileSync(join(cwd, directory, name), "utf8");
    return name.endsWith(".jsonl") ? JSON.parse(`[${text.trim().split("\n")}]`) : JSON.parse(text);
  }
  return { cwd, runJson, readStoredFile };
}

test("a run, its files and the commands that read it keep their keys", async () => {
  const { cwd, runJson, readStoredFile } = createWorkspace();
  const reference = await runJson("router run --model control:reference --limit 6");
  const summary = await runJson("router run --model first --limit 6 --bar bar.yaml");
  await expectPinnedKeys("run", summary);
  const fileNames = ["attempts.jsonl", "grades.jsonl", "run.json", "summary.json"];
  expect(readdirSync(join(cwd, summary.run)).sort()).toEqual(fileNames);
  await expectPinnedKeys("show", await runJson(`show ${summary.run} ${summary.items[0].id}`));
  await expectPinnedKeys("compare", await runJson(`compare ${reference.run} ${summary.run} --margin 0.05`));
  await expectPinnedKeys("report", await runJson("report"));
  await expectPinnedKeys("regrade", await runJson(`regrade ${summary.run}`));
  for (const name of fileNames) await expectPinnedKeys(name, readStoredFile(summary.run, name));
});

test("a sweep, its file and a comparison without scores keep their keys", async () => {
  const { runJson, readStoredFile } = createWorkspace();
  const result = await runJson(
    "sweep --models first,second,absent --instruments router,speed --limit 3 --repeats 1 --streams 1",
  );
  await expectPinnedKeys("sweep", result);
  await expectPinnedKeys("sweep.json", readStoredFile(result.sweep, "sweep.json"));
  const speedRuns = result.runs.filter(({ instrument }) => instrument === "speed").map(({ run }) => run);
  await expectPinnedKeys("compare-unscored", await runJson(`compare ${speedRuns.join(" ")}`));
});

test.each([
  ["validate", "router validate --limit 3"],
  ["list", "list"],
  ["doctor", "doctor --model first"],
])("%s keeps its keys", async (name, commandLine) => {
  await expectPinnedKeys(name, await createWorkspace().runJson(commandLine));
});

test.each([
  ["run", headerSchema],
  ["attempt", attemptSchema],
  ["grade", gradeSchema],
])("the stored %s keeps its optional keys", async (name, schema) => {
  await expectPinnedPaths(
    `${name}-schema`,
    listSchemaPaths(z.toJSONSchema(schema, { unrepresentable: "any" })),
  );
});
