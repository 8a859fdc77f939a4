import { join } from "node:path";
import { execa } from "execa";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { cleanEnvironment, scratchFolder } from "../../test/rig/bench.ts";
import { packageRoot } from "../base/paths.ts";
import { readConfig } from "./config.ts";
import { readDefaultEnvFile } from "./env-file.ts";

const FOREIGN = "DATABASE_URL=postgres://db\napi_key=project-key\nTEMPERATURE=1.3\nLAB_KEY=lab-key\n";

function readInDirectory(files: Record<string, string | Buffer>, selected?: string) {
  const directory = scratchFolder(files);
  using write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const argv = { "env-file": selected && join(directory, selected) };
  const config = readConfig(argv, {}, join(directory, ".env"));
  return { ...config, lines: write.mock.calls.map(([line]) => String(line)) };
}

test.each([
  ["another program's", { ".env": FOREIGN }, "no variable DATABASE_URL"],
  ["in lower case", { ".env": "temperature=1.3\nAPI_KEY=k" }, "no variable temperature"],
  ["only API_KEY", { ".env": "API_KEY=k" }, "only API_KEY"],
  ["Windows-1252", { ".env": Buffer.from(`# caf\xe9\n${FOREIGN}`, "latin1") }, "no variable DATABASE_URL"],
  ["UTF-16", { ".env": Buffer.from("\ufeffTEMPERATURE=1.3", "utf16le") }, "not UTF-8"],
  ["huge", { ".env": "TEMPERATURE=1.3\n".repeat(100_000) }, "over 1 MB"],
  ["a directory", { ".env/pyvenv.cfg": "" }, "not a regular file"],
])("a .env that is %s is not used, and one line says so", (_, files, reason) => {
  const { given, secret, envFile, lines } = readInDirectory(files);
  expect([given, secret("API_KEY"), envFile]).toEqual([{}, undefined, undefined]);
  expect(lines).toEqual([expect.stringMatching(new RegExp(`was not used: .*${reason}.*--env-file`))]);
});

test("a .env of only our names is used, whatever the encoding of its comments", () => {
  const { given, secret, envFile, lines } = readInDirectory({
    ".env": Buffer.from("# caf\xe9\nMODEL=m\nAPI_KEY=k", "latin1"),
  });
  expect([given, secret("API_KEY"), envFile?.variableNames, lines]).toEqual([
    { model: "m" },
    "k",
    ["MODEL", "API_KEY"],
    [],
  ]);
});

test("the variable that api_key_env names is read from an ignored .env", () => {
  const { secret, getNamedSecret } = readInDirectory({
    ".env": Buffer.from(`# caf\xe9\n${FOREIGN}`, "latin1"),
  });
  expect([secret("LAB_KEY"), getNamedSecret("LAB_KEY")]).toEqual([undefined, "lab-key"]);
});

test("--env-file selects a file in place of .env, and that file must exist", () => {
  const files = { ".env": "MODEL=m", "project.env": FOREIGN };
  expect(readInDirectory(files, "project.env")).toMatchObject({
    lines: [],
    envFile: { path: expect.stringContaining("project.env") },
  });
  expect(readInDirectory(files, "project.env").given).toEqual({ temperature: 1.3 });
  expect(() => readInDirectory(files, "missing.env")).toThrow(/missing.env: it does not exist/);
});

test("no content after a foreign name makes a .env ours, or throws", async () => {
  const property = fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => {
    const directory = scratchFolder({ ".env": Buffer.concat([Buffer.from("PORT=1\n"), bytes]) });
    expect(readDefaultEnvFile(join(directory, ".env")).ignoreReason).toContain("bench has no variable");
  });
  await fc.assert(property, { seed: 13, numRuns: 50 });
});

test.each([
  ["the shebang", join(packageRoot, "bin/bench.js"), []],
  ["npm start", "npm", ["--prefix", packageRoot, "start", "--silent", "--"]],
])("through %s, Node does not interpret --env-file", async (_, program, prefix) => {
  const cwd = scratchFolder({ "a.env": "NODE_OPTIONS=--require=./missing.cjs\nMODEL=control:reference" });
  const runWithEnvFile = (file: string) =>
    execa(program, [...prefix, "router", "run", "--limit", "1", "--env-file", file], {
      cwd,
      env: cleanEnvironment,
      reject: false,
    });
  expect(await runWithEnvFile("a.env")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/^Settings from a.env: MODEL\n/),
  });
  expect(await runWithEnvFile("b.env")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Cannot read b.env"),
  });
});
