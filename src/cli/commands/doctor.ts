import { EXIT } from "../exit-codes.ts";
import { type AddCommand, createOptions, JSON_OPTION } from "../options.ts";
import { print } from "../output.ts";

export const addDoctor: AddCommand = (cli, handle) =>
  cli.command(
    "doctor",
    "Is this endpoint, model and sandbox fit to be measured?",
    (doctor) =>
      doctor
        .options({
          ...createOptions("endpoint", "model", "context", "extraBody", "httpTimeout", "sandbox", "registry"),
          ...JSON_OPTION,
        })
        .example("$0 doctor --endpoint 127.0.0.1:11434 --model qwen3:8b", ""),
    handle(async ({ options, progressStream, printResult }) => {
      const { diagnose, renderCheck, renderDiagnosis } = await import("../../doctor/diagnose.ts");
      const diagnosis = await diagnose({
        ...options,
        onCheck: (check) => print(renderCheck(check), progressStream),
      });
      printResult(diagnosis, () => `\n${renderDiagnosis(diagnosis.checks)}`);
      return diagnosis.ok ? EXIT.finished : EXIT.foundFault;
    }),
  );
