import { call, type Step } from "../../src/model/scripted.ts";
import { type ChatBody, turnOf } from "./scripted-server.ts";
import { write } from "./tiny-task.ts";

/** Reports each tests/*.sh as JUnit. */
export const SHELL_RUNNER = `status=0; echo '<testsuite>'
for file in tests/*.sh; do
  if bash "$file" &>/dev/null; then result=''; else result='<failure/>' status=1; fi
  echo "<testcase name=\\"$file\\">$result</testcase>"
done
echo '</testsuite>'; exit $status
`;

const TOOLCHAIN = `export default {
  version: "echo $BASH_VERSION", host: { locate: "true" },
  build: "bash -n add.sh", test: ${JSON.stringify(SHELL_RUNNER)}, parseReport: "junit", testFiles: ["tests/*.sh"],
  addCanaries: (_tests: unknown, newName: () => string) => [{ path: "tests/" + newName() + ".sh", text: "false" }],
};`;

export const SHELL_FIX = "echo $(($1 + $2))\n";

/** The cheapest real tasks, in tasks/t0 and on: a line of bash to mend, with a toolchain that needs only bash. */
export function shellTasks(count: number): Record<string, string> {
  const tasks = Array.from({ length: count }, (_, index) =>
    Object.entries({
      "task.yaml": "toolchain: ../../plain-shell\n",
      "prompt.md": `t${index}: 2 and 2 make 0.\n`,
      "starter/add.sh": "echo $(($1 - $2))\n",
      "reference/add.sh": SHELL_FIX,
      "hidden/tests/sum.sh": "[[ $(bash add.sh 2 3) == 5 ]]\n",
    }).map(([path, text]) => [`tasks/t${index}/${path}`, text]),
  );
  return {
    "plain-shell/Dockerfile": "FROM debian:trixie-slim\n",
    "plain-shell/toolchain.ts": TOOLCHAIN,
    ...Object.fromEntries(tasks.flat()),
  };
}

/** Tells one episode from another: its task, and the seed of its repeat. */
export const episodeOf = ({ messages, seed }: ChatBody) => `${messages[1]?.content.split(":")[0]}:${seed}`;

/** The next of an episode's `turns` steps. It writes first, so a sandbox swapped in mid-episode would lose the fix. */
export function shellStep(body: ChatBody, { turns = 3, content = SHELL_FIX } = {}): Step {
  const turn = turnOf(body);
  if (turn === 0) return write("add.sh", content);
  return turn < turns - 1 ? call("run", { command: `bash add.sh ${turn} 2` }) : call("finish");
}
