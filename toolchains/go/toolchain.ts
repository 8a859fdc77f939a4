import { posix } from "node:path";
import type { ToolchainDefinition } from "../toolchain.ts";
import { parseGoReport } from "./report.ts";

const QUICKLY = "GOGC=400 go";
const NO_DEBUG_INFO = "-gcflags=-dwarf=false -ldflags='-s -w'";

export default {
  env: {
    GOCACHE: "/tmp/go-build",
    GOPATH: "/tmp/go",
    GOPROXY: "off",
    GOTOOLCHAIN: "local",
    GORACE: "atexit_sleep_ms=0",
  },
  // Without a recent trim.txt, Go would throw away a warm cache that is more than five days old.
  boot: "cp -rs /opt/bench/go-build /tmp/ && date +%s >/tmp/go-build/trim.txt",
  runtimes: { go: "1.27" },
  version: "go version",
  // Gates have no use for debug information, and the compiler is quicker if it seldom collects garbage.
  build: `${QUICKLY} build ${NO_DEBUG_INFO} ./...`,
  test: `${QUICKLY} test ${NO_DEBUG_INFO} -json -vet=off -count=1 ./...`,
  parseReport: parseGoReport,

  // Each package's tests are a program of their own, so each needs its own canary.
  addCanaries(tests, newName) {
    const packages = new Map(
      tests.map(({ path, text }) => [posix.dirname(path), /^\s*package (\w+)/m.exec(text)?.[1]]),
    );
    return [...packages].map(([folder, name]) => {
      const canary = newName();
      return {
        path: posix.join(folder, `${canary}_test.go`),
        text: `package ${name}\n\nimport ${canary} "testing"\n\nfunc TestWith${canary}(t *${canary}.T) { t.Fail() }\n`,
      };
    });
  },

  testFiles: ["**/*_test.go"],
  testSupport: ["**/testdata/**", "**/go.{mod,sum,work,work.sum}", "**/vendor/**"],
  ignore: ["*.test", "*.prof"],
} satisfies ToolchainDefinition;
