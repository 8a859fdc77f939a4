import { productInstrument } from "./product.ts";

export const agenticMultitask = productInstrument({
  name: "agentic-multitask",
  purpose: "Build products in Go, Rust and TypeScript from plans",
});
