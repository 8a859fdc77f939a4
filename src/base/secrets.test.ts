import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findPathSecrets, findSecretsInText, isCredentialName } from "./find-secrets.ts";
import {
  redactDiagnostic,
  redactSecrets,
  redactSettings,
  registerCommandSecrets,
  registerSecret,
} from "./secrets.ts";

const PROPERTY_OPTIONS = { seed: 13, numRuns: 200 };

test.each(
  `api_key apiKey APIKey API-KEY apikey x-api-key X-Goog-Api-Key api_keys api_key_2 key Authorization auth token accessToken
  HF_TOKEN refresh_token api_tokens client_secret secretKey aws_secret_access_key aws_access_key_id password db.passwd
  vertex_credentials Cookie Ocp-Apim-Subscription-Key bearer jwt auth_header`.split(/\s+/),
)("%s names a credential", (name) => expect(isCredentialName(name)).toBe(true));

test.each(
  `max_tokens maxTokens max_completion_tokens min_tokens budget_tokens stop_token_ids eos_token eos_token_id token_healing
  skip_special_tokens tokenizer prompt_cache_key keep_alive top_k keywords author monkey user seed bypass`.split(
    /\s+/,
  ),
)("%s names no credential", (name) => expect(isCredentialName(name)).toBe(false));

describe("an endpoint's path", () => {
  const findSecrets = (path: string) => findPathSecrets(`https://host${path}`).map(({ secret }) => secret);

  test.each([
    ["/sk-abc123def456/v1", "sk-abc123def456"],
    ["/v1/0123456789abcdef0123456789abcdef/gateway/openai", "0123456789abcdef0123456789abcdef"],
    ["/3f2b8c1e-9d4a-4b7f-8e21-6a5c0d9e7f13/v1", "3f2b8c1e-9d4a-4b7f-8e21-6a5c0d9e7f13"],
    ["/key/abc/v1/chat/completions", "abc"],
    ["/proxy/Zx9-Qw_81kLmN/v1", "Zx9-Qw_81kLmN"],
    ["/xKfjQpLmZa/v1", "xKfjQpLmZa"],
    ["/s3cr3tpath/v1", "s3cr3tpath"],
    ["/my-secret-path/v1", "my-secret-path"],
    ["/correct-horse-battery-staple/v1", "correct-horse-battery-staple"],
  ])("%s has a key", (path, key) => expect(findSecrets(path)).toEqual([key]));

  test.each([
    "/v1/chat/completions",
    "/v1beta/openai",
    "/compatible-mode/v1",
    "/engines/llama.cpp/v1",
    "/openai/deployments/gpt4omini2024",
    "/upstream/qwen3-coder-30b-a3b/v1",
    "/SmolLM3-3B-Q4_K_M/v1",
    "/Mixtral-8x7B-Instruct-w4a16/v1",
    "/auth/v1",
  ])("%s has none", (path) => expect(findSecrets(path)).toEqual([]));

  test("any random key is found", async () => {
    const bytes = fc.uint8Array({ minLength: 16, maxLength: 48 });
    const property = fc.property(
      fc.noBias(bytes),
      fc.constantFrom("hex", "base64url"),
      (random, encoding) => {
        const key = Buffer.from(random).toString(encoding);
        expect(findSecrets(`/${key}/v1`)).toEqual([key]);
      },
    );
    await fc.assert(property, PROPERTY_OPTIONS);
  });
});

test.each([
  ["llama-server -m a.gguf --api-key abc --port 1", ["abc"]],
  ["vllm serve --api-key='a b' --max-num-batched-tokens 8192", ["a b"]],
  ['HF_TOKEN="abc" serve --hf-token \\\n def', ["abc", "def"]],
  ["docker run --env=VLLM_API_KEY=abc image", ["abc"]],
  ['curl -H "Authorization: Bearer abc" https://me:def@host/?key=ghi&x=1', ["abc", "ghi", "def"]],
  [`serve --config '{"api_key": "abc"}'`, ["abc"]],
  ["serve --cache redis://me:p@ss@host", ["p@ss"]],
  ["serve --api-key-file keys.txt --no-auth --port 1", []],
])("the command %s has the keys %j", (command, keys) => expect(findSecretsInText(command)).toEqual(keys));

test("keys in extraBody are redacted at any depth, and other fields are unchanged", () => {
  const unchanged = {
    max_completion_tokens: 5,
    chat_template_kwargs: { eos_token: "<|end_of_text|>", enable_thinking: false },
    schema: { properties: { password: { type: "string" } } },
    grammar: 'root ::= "key: " [a-z]+ "token=" value',
    stop: ["key: value"],
    system: "Use Basic step-by-step reasoning",
    speculative: { draft_token: 3 },
    guided_choice: ["pass", "fail"],
    guided_json: { required: ["access_token", "refresh_token"], $defs: { Token: { type: "object" } } },
    metadata: [{ key: "experiment-name", value: "baseline" }],
  };
  const createBody = (getKey: (index: number) => unknown) => ({
    ...unchanged,
    providers: [{ auth: { user: getKey(0) }, password: getKey(1) }],
    headers: [["X-Api-Key", getKey(2)], { name: "Authorization", value: getKey(3) }],
    callback: `https://host/hook?token=${getKey(4)}`,
    user: getKey(5),
  });
  const keys = ["k0", 123456, "k2", "Bearer k3", "k4", "sk-unlabelled-key"];
  expect(redactSettings({ extraBody: createBody((index) => keys[index]) })).toEqual({
    extraBody: createBody(() => "[API_KEY]"),
  });
});

test("a short key is redacted in a server's log but not in a reply", () => {
  registerCommandSecrets(`serve --api-key ollama --password \${LAB_LOGIN}`, {
    LAB_LOGIN: "from-the-environment",
  });
  const text = "ollama from-the-environment api_key=unregistered123";
  expect(redactDiagnostic(text)).toBe("[API_KEY] [API_KEY] api_key=[API_KEY]");
  expect(redactSecrets(text)).toBe("ollama [API_KEY] api_key=unregistered123");
});

test("a registered key is redacted as it is, JSON-escaped, URL-encoded and as a property name", async () => {
  const property = fc.property(fc.string({ minLength: 4 }), (suffix) => {
    const key = `canary-7-${suffix.replaceAll(",", "")}-end`;
    registerSecret(key);
    expect(redactSecrets([`<${key}>`, JSON.stringify([key]), encodeURIComponent(key), { [key]: 1 }])).toEqual(
      ["<[API_KEY]>", '["[API_KEY]"]', "[API_KEY]", { "[API_KEY]": 1 }],
    );
  });
  await fc.assert(property, { ...PROPERTY_OPTIONS, numRuns: 50 });
});

test("redaction of any request body is idempotent", async () => {
  const property = fc.property(
    fc.dictionary(fc.constantFrom("api_key", "stop", "value", "name"), fc.jsonValue()),
    (extraBody) => {
      const redacted = redactSettings({ extraBody });
      expect(redactSettings(redacted)).toEqual(redacted);
    },
  );
  await fc.assert(property, PROPERTY_OPTIONS);
});
