import { expect, onTestFinished, test } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { chunksOf, sendEvents, sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { call } from "../model/scripted.ts";

const sizeOf = (body) => Math.ceil(JSON.stringify(body.messages).length / 4);
const soundStep = (body) =>
  body.tools && body.messages.length === 1 ? call("get_weather", { city: "Paris" }) : "OK";

/** A sound server, but for what `usage` and `step` change. */
const serverWith =
  ({ usage = (_size) => ({}), step = soundStep } = {}) =>
  (body, response) => {
    const size = sizeOf(body);
    return sendEvents(
      response,
      chunksOf(step(body), body, {
        prompt_tokens: size,
        prompt_tokens_details: { cached_tokens: size - 9 },
        ...usage(size),
      }),
    );
  };

/** The sandbox is one that is missing, so that this needs none. Its check is left out of `faults`. */
async function doctor(script, options?) {
  const server = await startScriptedServer(script, options);
  onTestFinished(() => server.close());
  const env = { SANDBOX: "docker", DOCKER_HOST: `unix://${scratchFolder()}/none.sock` };
  const { exitCode, stdout } = await bench(["doctor", "--endpoint", server.endpoint, "--json"], { env });
  const all = JSON.parse(stdout).checks.filter(({ status }) => status === "fault");
  expect([exitCode, all.at(-1).name]).toEqual([1, "sandbox"]);
  return Object.fromEntries(all.slice(0, -1).map(({ name, detail, fix }) => [name, `${detail} ${fix}`]));
}

const vllm = (window) => ({
  routes: { "/v1/models": { data: [{ id: "m", owned_by: "vllm", max_model_len: window }] } },
});
const matching = (pattern) => expect.stringMatching(pattern);

test.for([
  ["nothing, with its cache hitting", serverWith(), undefined, {}],
  [
    "a small window",
    serverWith(),
    vllm(8192),
    { "context window": matching(/8192 tokens.*agentic-fix.*--max-model-len 16384/) },
  ],
  [
    "a silent cut",
    serverWith({ usage: (size) => ({ prompt_tokens: Math.min(size, 8192), prompt_tokens_details: null }) }),
    undefined,
    { truncation: matching(/silently cuts.*8192/) },
  ],
  [
    "a refusal in a window that it does not tell",
    (body, response) =>
      sizeOf(body) > 4096
        ? sendJson(response, 400, { error: "maximum context length is 4096" })
        : serverWith()(body, response),
    undefined,
    { truncation: matching(/was refused/) },
  ],
  [
    "a silent cut on a server that counts no tokens",
    serverWith({
      usage: () => ({ prompt_tokens: undefined, prompt_tokens_details: null }),
      step: (body) => /code is \d+/.exec(body.messages[0].content.slice(-8000))?.[0] ?? soundStep(body),
    }),
    undefined,
    { truncation: matching(/repeats a code from a short prompt/) },
  ],
  [
    "a tool result that is dropped",
    (body, response) =>
      sendEvents(
        response,
        chunksOf(soundStep(body), body, {
          prompt_tokens: sizeOf({ messages: body.messages.filter(({ role }) => role !== "tool") }),
        }),
      ),
    undefined,
    { "tool calls": matching(/never reached/) },
  ],
  [
    "no prefix cache",
    serverWith({ usage: () => ({ prompt_tokens_details: { cached_tokens: 0 } }) }),
    vllm(32_768),
    { "prefix cache": matching(/--enable-prefix-caching/) },
  ],
  [
    "calls as text",
    serverWith({ step: () => '<tool_call>{"name": "get_weather"}</tool_call>' }),
    vllm(32_768),
    { "tool calls": matching(/as text.*--tool-call-parser/) },
  ],
  [
    "no tools",
    (body, response) =>
      body.tools
        ? sendJson(response, 400, { error: "m does not support tools" })
        : serverWith()(body, response),
    undefined,
    { "tool calls": matching(/does not support tools.*--tool-format/) },
  ],
  [
    "sampling at temperature 0",
    serverWith({ step: (body) => (body.tools ? soundStep(body) : `Ship ${body.seed}`) }),
    undefined,
    { repeatability: matching(/different replies/) },
  ],
])("doctor finds %s", async ([, script, options, faults]) => {
  expect(await doctor(script, options)).toEqual(faults);
});
