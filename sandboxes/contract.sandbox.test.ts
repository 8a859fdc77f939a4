import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../src/base/paths.ts";
import { textFile } from "../src/base/tree.ts";
import { BACKENDS, scratchFolder } from "../test/rig/bench.ts";
import { loadToolchain } from "../toolchains/toolchain.ts";
import { download, upload } from "./files.ts";
import { createPool } from "./pool.ts";
import { ResourceLimitError, SandboxError } from "./sandbox.ts";

const SMALL = { memoryMb: 256, diskMb: 16, processes: 64 };
const LIST_PROCESSES = "cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' ' '";

describe.each(BACKENDS)("%s", (backend) => {
  const pool = createPool({ backend });
  let go;
  let caps;

  beforeAll(async () => {
    process.env.API_KEY = "canary-key-0451";
    go = await loadToolchain("go");
    caps = (await pool.backend()).caps;
  });
  afterAll(() => pool.close());

  async function start(limits?) {
    const sandbox = await pool.start(go, new Map([["seed/a.txt", textFile("a\n")]]), limits && { limits });
    onTestFinished(() => sandbox.stop());
    const run = async (script, options?) => {
      const { exit, output } = await sandbox.exec(script, options);
      return { exit, text: output.toString() };
    };
    return { sandbox, run, text: async (script) => (await run(script)).text };
  }

  /** The harmless proof that must hold before a test sends signals to everything, or forks without end. */
  async function startIsolated(limits = SMALL) {
    const started = await start(limits);
    expect(await started.text("cat /proc/1/cmdline")).toContain("bench-loop");
    expect(Number(await started.text("ls -d /proc/[0-9]* | wc -l"))).toBeLessThan(8);
    return started;
  }

  describe("commands", () => {
    test("give their exit code and both streams in order, and start afresh in the workspace", async () => {
      const { run } = await start();
      expect(await run("echo out; echo err >&2; echo é; X=1; cd /; exit 3")).toEqual({
        exit: 3,
        text: "out\nerr\né\n",
      });
      expect(await run('echo "$PWD:$X"')).toEqual({ exit: 0, text: "/workspace:\n" });
      expect(await run("no-such-program")).toMatchObject({ exit: 127 });
      expect(await run("if then")).toMatchObject({ exit: 2 });
      expect(await run("")).toEqual({ exit: 0, text: "" });
      expect(await run("echo a\0b")).toEqual({ exit: 0, text: "ab\n" });
    });

    test("find the toolchain, and a cache that is warm and stays warm however old", async () => {
      const { text } = await start();
      const program = `package main\nimport "encoding/json"\nfunc main() { json.Valid(nil) }`;
      const built = await text(
        `go mod init m; echo '${program}' >m.go; go build -v .; go vet .; go list -f 'stale={{.Stale}}' encoding/json`,
      );
      expect(built).not.toContain("encoding/json\n");
      expect(built).toContain("stale=false");
      expect(Date.now() / 1000 - Number(await text("cat $GOCACHE/trim.txt"))).toBeLessThan(3600);
    });

    test("that read their input get its end, not the channel", async () => {
      const { run } = await start();
      expect(await run("cat; read line; echo done", { timeoutSeconds: 20 })).toEqual({
        exit: 0,
        text: "done\n",
      });
    });

    test("that leave their input unread do not garble the next", async () => {
      const { run } = await start();
      const input = Buffer.from("\n@bench x run 1 1 0 0\n".repeat(50_000));
      expect(await run("echo first", { input })).toEqual({ exit: 0, text: "first\n" });
      expect(await run("echo second")).toEqual({ exit: 0, text: "second\n" });
    });

    test("each run exactly once, with and without input, on a machine that is busy", async () => {
      const { run, text } = await start();
      await run("for i in 1 2 3; do timeout 10 sh -c 'while :; do :; done' & done");
      for (let count = 0; count < 100; count++) {
        const input = count % 3 ? Buffer.from("x") : undefined;
        expect(await run("cat; echo >>count", { input, timeoutSeconds: 20 })).toEqual({
          exit: 0,
          text: input ? "x" : "",
        });
      }
      expect(await text("wc -l <count")).toBe("100\n");
    });

    test("cannot write into the channel", async () => {
      const { run } = await start();
      await run("for fd in 0 1 2 3 4 5 6 7 8; do echo junk >&$fd; done; echo junk >/proc/1/fd/1");
      expect(await run("echo clean")).toEqual({ exit: 0, text: "clean\n" });
    });

    test("have binary output passed on whole, and long output cut in the middle", async () => {
      const { sandbox } = await start();
      expect((await sandbox.exec("printf 'a\\0\\377b'")).output).toEqual(Buffer.from([97, 0, 255, 98]));
      const long = await sandbox.exec("printf start; head -c 100000 /dev/zero | tr '\\0' x; printf end", {
        maxOutputBytes: 20,
      });
      expect([long.output.toString(), long.omitted]).toEqual(["startxxxxxxxxxxxxend", 99_988]);
    });

    test("with endless output are bounded, in the background too", async () => {
      const { sandbox, text } = await start();
      const endless = await sandbox.exec("yes", { maxOutputBytes: 1000, timeoutSeconds: 20 });
      expect(endless.output.length).toBe(1000);
      await text("yes & wait");
      await text("(sleep 0.2; yes; touch /tmp/filled) &");
      await new Promise((resolve) => setTimeout(resolve, 500));
      await sandbox.exec("until [[ -e /tmp/filled ]]; do sleep 0.05; done");
      expect(await text("echo heard")).toBe("heard\n");
      await text("while :; do yes; sleep 0.01; done &");
      await new Promise((resolve) => setTimeout(resolve, 500));
      expect(await text("sleep 1; echo still heard")).toBe("still heard\n");
    });
  });

  describe("processes", () => {
    test("a time-out keeps the output, ends every descendant, and spares an earlier server", async () => {
      const { run, text } = await start();
      await run("sleep 7001 &");
      const script = "echo partial; trap '' TERM; setsid sleep 7002 & (sleep 7003 &); sleep 7004";
      expect(await run(script, { timeoutSeconds: 1 })).toEqual({ exit: "timeout", text: "partial\n" });
      expect((await text(`sleep 0.3; ${LIST_PROCESSES}`)).match(/sleep 700\d/g)).toEqual(["sleep 7001"]);
    });

    test("a background server returns at once, serves the next command, and keeps out of its output", async () => {
      const { run, text } = await start();
      const server = `package main
        import ("fmt"; "net")
        func main() { l, _ := net.Listen("tcp", "localhost:8123"); for { c, _ := l.Accept(); fmt.Println("noise"); c.Write([]byte("hello")); c.Close() } }`;
      expect(await run(`echo '${server}' >s.go && go build s.go && { ./s & }`)).toEqual({
        exit: 0,
        text: "",
      });
      expect(await text("until cat </dev/tcp/127.0.0.1/8123; do sleep 0.1; done 2>/dev/null")).toBe("hello");
    });

    test.each([
      "kill -9 -1",
      "kill -9 0",
      "kill -9 $PPID",
      "pkill bash",
      "pkill -9 bash",
      "for signal in {1..31}; do kill -$signal 1; done",
      "kill -INT -1 1; kill -STOP $$",
      "kill -9 -1; sleep 100",
      "(sleep 0.2; kill -9 -1) &",
      "rm -rf /run/bench/* /tmp/*",
    ])("the sandbox goes on after `%s`", async (script) => {
      const { run } = await startIsolated();
      await run(script, { timeoutSeconds: 1 });
      await new Promise((resolve) => setTimeout(resolve, script.endsWith("&") ? 2000 : 0));
      expect(await run("cat seed/a.txt")).toEqual({ exit: 0, text: "a\n" });
    });

    test("commands can interrupt their own children", async () => {
      const { text } = await start();
      expect(await text("timeout -s INT --preserve-status 0.1 sleep 9; echo $?; trap -p")).toBe("130\n");
    });

    test("orphans are reaped, and killAll ends background jobs", async () => {
      const { sandbox, text } = await start();
      await text("for i in {1..200}; do (true &); done; sleep 7005 &");
      expect(Number(await text("sleep 0.3; ls -d /proc/[0-9]* | wc -l"))).toBeLessThan(9);
      await sandbox.killAll();
      expect(await text(LIST_PROCESSES)).not.toContain("sleep 7005");
    });

    test("a sandbox can be stopped the moment that it is started", async () => {
      const environment = await (await pool.backend()).provide(go, {
        log() {},
        signal: new AbortController().signal,
      });
      for (const pause of [0, 2, 5, 10]) {
        const sandbox = await environment.start({ limits: SMALL, env: {} });
        await new Promise((resolve) => setTimeout(resolve, pause));
        await sandbox.stop();
        await expect(sandbox.exec("true")).rejects.toThrow(SandboxError);
      }
    });

    test("a stopped sandbox throws", async () => {
      const { sandbox } = await start();
      // Longer than the test may take, so stopping cannot be waiting for it to end.
      const command = sandbox.exec("sleep 2000", { timeoutSeconds: 2000 });
      const running = expect(command).rejects.toThrow(SandboxError);
      await new Promise((resolve) => setTimeout(resolve, 200));
      await sandbox.stop();
      await running;
      await expect(sandbox.exec("true")).rejects.toThrow(SandboxError);
    });
  });

  describe("isolation", () => {
    test("there is no network, not even to the host's loopback", async () => {
      const { run, text } = await start();
      const host = createServer((socket) => socket.end("reached"));
      await once(host.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void host.close());
      expect(await run(`cat </dev/tcp/127.0.0.1/${host.address().port}`)).toMatchObject({ exit: 1 });
      // A pod has a route, and a policy closes it. The cluster's own tests try that.
      expect((await text("tail -n +2 /proc/net/route")) === "").toBe(backend !== "kubernetes");
    });

    test("no host file, variable or key is in sight", async () => {
      const { text } = await start();
      const hostFolder = scratchFolder({ "secret.txt": "x" });
      expect(await text(`ls -A ${hostFolder} ${packageRoot} ${homedir()}/.cache 2>/dev/null`)).toBe("");
      expect(await text("env; cat /proc/[0-9]*/environ")).not.toMatch(/canary-key|DOCKER_HOST|KUBE|VITEST/);
    });

    test("the user is not root, has no capabilities, and can write only to scratch folders", async () => {
      const { run, text } = await start();
      expect(await text("id -u")).not.toBe("0\n");
      expect(await text("grep -E '^(Cap(Eff|Prm|Amb)|NoNewPrivs)' /proc/self/status | cut -f2")).toBe(
        `${"0000000000000000\n".repeat(3)}1\n`,
      );
      for (const folder of ["", "/usr", "/etc", "/dev", "/opt/bench"]) {
        expect(await run(`touch ${folder}/x`)).toMatchObject({ exit: 1 });
      }
      expect(
        await run("echo b >>seed/a.txt && mv seed moved && rm -r moved && touch ~/x /tmp/x"),
      ).toMatchObject({ exit: 0 });
    });

    test("two sandboxes share no file", async () => {
      const [first, second] = await Promise.all([start(), start()]);
      await first.run("touch mine /tmp/mine /dev/shm/mine $GOCACHE/mine");
      expect(await second.text("ls mine /tmp/mine /dev/shm/mine $GOCACHE/mine 2>/dev/null")).toBe("");
    });
  });

  describe("caps", () => {
    test("are declared", () => {
      const memory = backend === "bubblewrap" ? "memory_per_process" : "memory";
      expect(caps).toEqual(expect.arrayContaining([memory, "processes", "time", "output"]));
    });

    test("disk: writes fail where the cap is declared, and output still comes", async () => {
      const { run } = await start(SMALL);
      const { exit, text } = await run("head -c 20M /dev/zero >big");
      expect([exit, text.includes("No space left")]).toEqual(caps.includes("disk") ? [1, true] : [0, false]);
    });

    test("memory: a command that wants too much fails, and the sandbox goes on", async () => {
      const { run } = await start(SMALL);
      const hog = (size) => run(`dd if=/dev/zero of=/dev/null bs=${size} count=1 iflag=fullblock`);
      expect((await hog("512M")).exit).not.toBe(0);
      expect((await hog("32M")).exit).toBe(0);
    });

    test("processes: forking stops at the cap, and a fork bomb is at worst a resource limit", async () => {
      const { sandbox, run } = await startIsolated();
      const { text } = await run("for i in {1..100}; do sleep 100 & echo started; done", {
        timeoutSeconds: 3,
      });
      expect(text.match(/started/g)?.length).toBeLessThan(SMALL.processes);
      expect(text).toContain("fork");

      const outcome = await run("bomb() { bomb | bomb & }; bomb; sleep 2", { timeoutSeconds: 2 })
        .then(() => sandbox.killAll())
        .then(() => run("echo alive"))
        .catch((error) => error);
      expect(outcome instanceof ResourceLimitError || outcome.text === "alive\n", String(outcome)).toBe(true);
    });
  });

  describe("files", () => {
    test("binary, large, executable and oddly named ones make the round trip", async () => {
      const { sandbox } = await start();
      const files = new Map([
        [
          "large.bin",
          {
            kind: "file",
            bytes: Buffer.concat([Buffer.from("'\"EOF\n@bench \n"), randomBytes(5 * 2 ** 20)]),
          },
        ],
        ["bin/run", { kind: "executable", bytes: Buffer.from("#!/bin/sh\r\n") }],
        [`-a b/é'$(x)\n${"long".repeat(40)}\\n`, textFile("")],
      ]);
      await upload(sandbox, files);
      const back = await download(sandbox, [...files.keys(), "missing"]);
      expect([...back.keys()]).toEqual([...files.keys()]);
      for (const [path, { kind, bytes }] of files) {
        expect([back.get(path)?.kind, back.get(path)?.bytes.equals(bytes)]).toEqual([kind, true]);
      }
    });

    test("a link that points outside stays a link, in both directions", async () => {
      const { sandbox, run } = await start();
      const target = `${scratchFolder({ "secret.txt": "host secret" })}/secret.txt`;
      await upload(sandbox, new Map([["in", { kind: "link", bytes: Buffer.from(target) }]]));
      expect(await run("cat in")).toMatchObject({ exit: 1 });
      await run(`ln -s ${target} out`);
      expect(await download(sandbox, ["out"])).toEqual(
        new Map([["out", { kind: "link", bytes: Buffer.from(target) }]]),
      );
    });
  });
});
