import { UsageError } from "../base/errors.ts";
import { createScriptedModel, type Step } from "../model/scripted.ts";
import type { Instrument, Item } from "./instrument.ts";
import type { ModelProvider } from "./trial.ts";

export function isControl(model: string | undefined): model is string {
  return model?.startsWith("control:") ?? false;
}

export function scriptedSubject(stepsFor: (item: Item) => Step[]): ModelProvider {
  return { modelFor: (item, format) => createScriptedModel(stepsFor(item), format), isSameModel: () => true };
}

export function refuseUnknownControl(model: string | undefined): void {
  if (isControl(model) && model !== "control:reference" && model !== "control:silent")
    throw new UsageError(`There is no control "${model}". Use control:reference or control:silent.`);
}

export function controlSubject(instrument: Instrument, model: string): ModelProvider {
  refuseUnknownControl(model);
  if (model === "control:silent") return scriptedSubject(() => []);
  return scriptedSubject(
    (item) => instrument.controls(item).find(({ name }) => name === "reference")?.steps ?? [],
  );
}
