import { javascript } from "../javascript.ts";
import type { ToolchainExtension } from "../toolchain.ts";

export default {
  extends: "node",
  env: {
    CHECKPOINT_DISABLE: "1",
    NEXT_TELEMETRY_DISABLED: "1",
    PRISMA_HIDE_UPDATE_MESSAGE: "1",
    // Left to look for its engine, Prisma wants to write among the packages.
    PRISMA_SCHEMA_ENGINE_BINARY: "/opt/bench/schema-engine",
  },
  boot: `${javascript.boot}
    mkdir -p .next/cache && cp -r /opt/bench/turbopack .next/cache/`,
  build: "npm run build",
  ignore: [...javascript.ignore, "/.next", "/generated", "/next-env.d.ts"],
} satisfies ToolchainExtension;
