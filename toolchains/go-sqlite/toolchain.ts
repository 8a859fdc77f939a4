import go from "../go/toolchain.ts";
import type { ToolchainExtension } from "../toolchain.ts";

const MODULES = "/opt/bench/go-modules";

export default {
  extends: "go",
  env: {
    GOMODCACHE: MODULES,
    // With its own cache for a proxy, `go get`, `go mod tidy` and a missing go.sum all work offline.
    GOPROXY: `file://${MODULES}/cache/download`,
    GOSUMDB: "off",
    GOFLAGS: "-mod=mod -modcacherw -buildvcs=false",
  },
  ignore: [...go.ignore, "*.db", "*.sqlite", "*.sqlite3", "*-journal", "*-wal", "*-shm"],
} satisfies ToolchainExtension;
