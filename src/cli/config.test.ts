import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INSTRUMENT_NAMES } from "../../instruments/registry.ts";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { startScriptedServer } from "../../test/rig/scripted-server.ts";
import { readConfig } from "./config.ts";

const read = (argv, env, dotenv = "") =>
  readConfig(argv, env, join(scratchFolder({ ".env": dotenv }), ".env"));

test("a flag beats the environment, which beats .env, and an empty variable is unset", () => {
  const dotenv = "MODEL=file\nMAX_TOKENS=1\nMAX_TURNS=1\nENDPOINT=\nAPI_KEY=k";
  const { given, secret } = read({ model: "flag" }, { MODEL: "env", MAX_TOKENS: "2", MAX_TURNS: "" }, dotenv);
  expect([given, secret("API_KEY")]).toEqual([{ model: "flag", maxTokens: 2, maxTurns: 1 }, "k"]);
});

test("a .env counts as people save it", () => {
  const dotenv =
    '\ufeffMODEL = "a:7b" # mine\r\n\r\nMy settings\r\nexport NOTHINK=True\r\nSANDBOX=Docker\r\nEXTRA_BODY={"top_p": 0.9}\r\n';
  expect(read({}, {}, dotenv).given).toEqual({
    model: "a:7b",
    noThink: true,
    sandbox: "docker",
    extraBody: { top_p: 0.9 },
  });
});

test.each([
  [{ "max-tokens": "8k" }, "", /--max-tokens is "8k", but it must be a whole number/],
  [{ repeats: "0" }, "", /--repeats is "0"/],
  [{}, "TEMPERATURE=0,7", /TEMPERATURE in .*\.env is "0,7", but it must be a number/],
  [{ "extra-body": "{top_p: 1}" }, "", /must be a JSON object/],
  [{ "extra-body": '{"model": "x"}' }, "", /must not set model/],
  [{ model: ["a", "b"] }, "", /--model is given more than once/],
])("%j %s is refused with its source", (argv, dotenv, message) => {
  expect(() => read(argv, {}, dotenv)).toThrow(message);
});

test.each([
  [["agentic-fix", "run", "--max-token", "5"], "max-token"],
  [["agentic-fix"], "run, validate or report"],
  [["agentic-fox", "run"], "agentic-fox"],
  [["agentic-fix", "run", "no-such-task"], "ledger-rounding"],
  [["agentic-fix", "run", "--model", "control:oracle"], "control:reference"],
  [["agentic-fix", "report"], "no agentic-fix run"],
])("%j exits 2", async (args, words) => {
  expect(await bench(args)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(words),
  });
});

test("list gives every instrument with its items, and says that there is no sandbox", async () => {
  const { stdout } = await bench(["list", "--json"], {
    env: { SANDBOX: "docker", DOCKER_HOST: `unix://${scratchFolder()}/none.sock` },
  });
  const { instruments, sandbox } = JSON.parse(stdout);
  expect(instruments.filter(({ items }) => items.length > 0).map(({ name }) => name)).toEqual(
    INSTRUMENT_NAMES,
  );
  expect(instruments.flatMap(({ items }) => items).filter(({ problem }) => problem)).toEqual([]);
  expect(sandbox).toContain("No Docker engine answers");
});

test("a dead endpoint is named before any sandbox is sought or any run stored", async () => {
  const server = await startScriptedServer(() => "");
  await server.close();
  const cwd = scratchFolder();
  const env = { SANDBOX: "docker", DOCKER_HOST: `unix://${cwd}/none.sock` };
  const result = await bench(["agentic-fix", "run", "--endpoint", server.endpoint], { cwd, env });
  expect(result).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`Nothing answers at ${server.endpoint}`),
  });
  expect(existsSync(join(cwd, "results"))).toBe(false);
});
