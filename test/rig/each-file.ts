import * as fc from "fast-check";
import { afterAll } from "vitest";
import { removeScratchFolders } from "./bench.ts";

fc.configureGlobal({ seed: 20270102 });
afterAll(removeScratchFolders);
