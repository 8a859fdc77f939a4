import type { Gates, GateTools } from "bench/gates";

const LARGEST = "9223372036854775807";

/** The program, with KV_FILE set to `file` unless that is null. */
function kv({ run, expect, random }: GateTools, file: string | null = random.path("store")) {
  async function call(words: string[], exitCode: number, stdout: string, input?: string) {
    const env = file === null ? undefined : { KV_FILE: file };
    const result = await run(["target/debug/kv", ...words], { env, input, seconds: 10 });
    const name = ["kv", ...words].join(" ");
    const output = `${name}\n\nInput:\n${input ?? ""}\n\nOutput:\n${result.output}`;
    expect(`the exit code of "${name}"`, result.exitCode, output).toBe(exitCode);
    expect(`the output of "${name}"`, result.stdout, output).toBe(stdout);
    if (exitCode !== 0) expect(`the message of "${name}"`, result.stderr, output).toMatch(/\S/);
  }
  return {
    prints: (words: string[], stdout = "", input?: string) => call(words, 0, stdout, input),
    exits: (words: string[], exitCode: number, input?: string) => call(words, exitCode, "", input),
  };
}

export default {
  build: ({ build }) => build("cargo build"),
  test: ({ test }) => test(),

  // Nothing here needs state, so that this gate and `persist` tell different faults apart.
  async arguments(tools) {
    const { random } = tools;
    const { prints, exits } = kv(tools);
    const amount = String(random.integer(-(2 ** 45), -(2 ** 33)));
    await prints(["list"]);
    await prints(["add", `${random.word(60)}._09`, amount], `${amount}\n`);
    await prints(["set", "flag", "--file"]);
    await kv(tools, null).prints(["--file", random.path("store"), "add", "a", "7"], "7\n");

    await kv(tools, null).exits(["list"], 2);
    await kv(tools, null).exits(["--file"], 2);
    const misuses = ["", random.word(), "get", "get a b", "set", "set a b c", "del", "list a b", "import a"];
    const badArguments = [
      "add a",
      "add a 1.5",
      "set Upper 1",
      "get a-b",
      "del é",
      `set ${random.word(65)} 1`,
    ];
    for (const line of [...misuses, ...badArguments]) await exits(line.match(/\S+/g) ?? [], 2);
    await exits(["set", "", "1"], 2);
  },

  async persist(tools) {
    const { random, run } = tools;
    const [file, copy] = [random.path("store"), random.path("copy")];
    const { prints } = kv(tools, file);
    const [group, value, count] = [`m${random.word()}`, random.word(), random.integer(100, 9999)];
    await prints(["set", `${group}_b`, "old"]);
    await prints(["set", `${group}.a`, value]);
    await prints(["set", `a${group}`, ""]);
    await prints(["set", "gone", "soon"]);
    await prints(["set", `${group}_b`, `-${value} x`]);
    await prints(["set", "z", String(count)]);
    await prints(["add", "z", "-7"], `${count - 7}\n`);
    await prints(["del", "gone"]);

    await prints(["get", `${group}.a`], value);
    await prints(["get", `${group}_b`], `-${value} x`);
    await prints(["get", `a${group}`], "");
    await prints(["list", group], `${group}.a\n${group}_b\n`);
    await prints(["list"], `a${group}\n${group}.a\n${group}_b\nz\n`);

    await run(["mv", file, copy]);
    await prints(["list"]);
    await prints(["--file", copy, "get", "z"], String(count - 7));
  },

  async stdin(tools) {
    const { random } = tools;
    const { prints } = kv(tools);
    const [word, other] = [random.word(), random.word()];
    const text = ` ${word}\n\tfake=entry\r\n\\n \\\\ "é" 🙂\n\n`;
    await prints(["set", "text"], "", text);
    await prints(["set", "empty"], "", "");
    await prints(["import"], "imported 4\n", `a=old\n\n# c=skipped\nb= ${word}=x \nc=\na=${other}`);

    await prints(["get", "text"], text);
    await prints(["get", "empty"], "");
    await prints(["get", "a"], other);
    await prints(["get", "b"], ` ${word}=x `);
    await prints(["list"], "a\nb\nc\nempty\ntext\n");
  },

  async errors(tools) {
    const { prints, exits } = kv(tools);
    const word = tools.random.word();
    await exits(["get", word], 1);
    await prints(["set", "word", word]);
    await prints(["add", "most", LARGEST], `${LARGEST}\n`);

    await exits(["get", word], 1);
    await exits(["del", word], 1);
    await exits(["add", "word", "1"], 3);
    await exits(["add", "most", "1"], 3);
    await exits(["import"], 3, "word=changed\nfresh=1\nno equals sign\n");
    await exits(["import"], 3, "fresh=1\nBad Key=2\n");

    await prints(["list"], "most\nword\n");
    await prints(["get", "word"], word);
    await prints(["get", "most"], LARGEST);
  },
} satisfies Gates;
