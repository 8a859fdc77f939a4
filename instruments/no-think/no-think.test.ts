import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { SWITCHES, thinkingModel } from "../../test/rig/thinking-model.ts";

const PROMPTS = [1, 2, 3, 4]
  .map((n) => JSON.stringify({ id: `q${n}`, prompt: `Double ${n}0?`, answer: n * 20 }))
  .join("\n");
const isItem = (body) => body.messages[0].content.startsWith("Double");
// Without reasoning it gets the last one wrong.
const answer = (body, hasThought) => {
  const given = Number(/\d+/.exec(body.messages[0].content));
  return `**${given === 40 && !hasThought ? 7 : given * 2}**`;
};

async function run(script, args = ["no-think"], env = {}) {
  const server = await startScriptedServer(script);
  onTestFinished(() => server.close());
  const cwd = scratchFolder({ "p.jsonl": PROMPTS });
  const { exitCode, stdout, stderr } = await benchInProcess(
    [...args, "run", "--from", "p.jsonl", "--endpoint", server.endpoint, "--json"],
    cwd,
    env,
  );
  expect(exitCode, stderr).toBe(0);
  return { ...JSON.parse(stdout), stderr, asked: server.requests.filter(isItem) };
}

test.each(Object.keys(SWITCHES))(
  "an unknown server that honours only the %s switch is measured",
  async (name) => {
    const { score, metrics, asked } = await run(
      thinkingModel((body) => !SWITCHES[name](body), answer, 300),
      undefined,
      { NOTHINK: "1" },
    );
    expect(asked.map(SWITCHES[name])).toEqual([false, true, true, false, false, true, true, false]);
    expect({ score, ...metrics }).toMatchObject({
      score: 0.75,
      tokensSaved: 100,
      tokensSavedLow: 100,
      accuracyOn: 1,
      accuracyChange: -0.25,
    });
    expect(metrics.speedupLow).toBeLessThan(metrics.speedup);
    expect(metrics.speedup).toBeGreaterThan(1);
    expect(metrics.accuracyChangeHigh).toBeGreaterThan(0);
  },
);

test("a model that reasons only when asked to has its on arm switched too", async () => {
  const { metrics } = await run(
    thinkingModel((body) => body.chat_template_kwargs?.enable_thinking === true, answer),
  );
  expect(metrics.tokensSaved).toBe(100);
});

test("a model that reasons on the prompts but not on the test question is measured all the same", async () => {
  const { metrics } = await run(thinkingModel((body) => isItem(body) && !SWITCHES.template(body), answer));
  expect(metrics.tokensSaved).toBe(100);
});

test.each([
  ["never reasons", () => false, /did not reason/],
  ["cannot be stopped", () => true, /Nothing stops/],
  ["obeys the switch only on the probe", (body) => isItem(body) || !SWITCHES.template(body), /no effect/],
])("a model that %s has no ratio", async (_, thinks, note) => {
  expect(await run(thinkingModel(thinks, answer))).toMatchObject({
    metrics: { speedup: null, tokensSaved: null },
    notes: [expect.stringMatching(note)],
  });
});

test("NOTHINK=1 finds the switch for any instrument, on a server that refuses the first", async () => {
  const model = thinkingModel((body) => !SWITCHES.effort(body));
  const strict = (body, response) =>
    body.chat_template_kwargs ? sendJson(response, 400, { error: "unknown field" }) : model(body, response);
  const { asked, items, stderr } = await run(strict, ["loop-battery"], { NOTHINK: "1" });
  expect([asked.length, asked.every(SWITCHES.effort), items.flatMap(({ flags }) => flags)]).toEqual([
    12,
    true,
    [],
  ]);
  expect(stderr).toContain("switched off by reasoning_effort");
});
