import { productInstrument } from "./product.ts";

export const agenticBuild = productInstrument({
  name: "agentic-build",
  purpose: "Build a Go and SQLite web app from a plan",
});
