import { EXIT } from "../exit-codes.ts";
import { log, PROGRAM_NAME } from "../output.ts";
import type { Command } from "../session.ts";
import { runInstrument } from "./run.ts";

/** Easy ones from three codebases, so that a small model has something to show. */
const FIRST_TASKS = ["catalog-missing-products", "ledger-late-too-soon", "rota-noon-handover"];

const HOW_TO_ATTACH = `That was a scripted control, which knows the answers. It is no model's score. To measure a model, start a server:
  llama-server -m model.gguf -c 16384     (or LM Studio, Ollama or vLLM)
and run this again. For a server elsewhere, or to run every task:
  ${PROGRAM_NAME} agentic-fix run --endpoint HOST:PORT --model NAME
Settings can also go in .env; see .env.example.`;

/** Runs a few tasks on the local model, or on the reference control if there is none. */
export const runSample: Command = async (session) => {
  const { isControl } = await import("../../run/controls.ts");
  const { findEndpoint, NO_LOCAL_SERVER } = await import("../../run/model-provider.ts");
  const options = { ...session.options };
  if (!options.from && !options.limit && !options.toolchain) options.ids = FIRST_TASKS;
  else options.limit ??= FIRST_TASKS.length;

  if (!isControl(options.model) && !options.endpoint) {
    options.endpoint = await findEndpoint(options);
    options.isEndpointProbed = true;
  }
  const isFallback = !options.endpoint && !isControl(options.model);
  if (isFallback) {
    log(`${NO_LOCAL_SERVER} Showing the pipeline with a scripted control instead.`);
    Object.assign(options, { model: "control:reference", label: undefined });
  }
  const exitCode = await runInstrument({ ...session, options }, "agentic-fix");
  if (exitCode === EXIT.finished)
    log(
      isFallback
        ? `\n${HOW_TO_ATTACH}`
        : `\nThat was a sample. For every task: ${PROGRAM_NAME} agentic-fix run`,
    );
  return exitCode;
};
