import { isObject } from "../base/is-object.ts";
import { redactSecrets, redactSettings } from "../base/secrets.ts";
import type { Attempt, Grade, Header } from "./records.ts";

// Applied on write, and again on read for runs of earlier releases. Identifiers and enums are left as they are,
// so that a dummy key such as "llama-server" cannot make a run unreadable.

export function redactHeader(header: Header): Header {
  const { settings, options, deployment, label, hardware } = header;
  const redacted = redactSettings({ settings, options, deployment, label, hardware });
  return { ...header, ...redacted, deployment: { ...redacted.deployment, server: deployment.server } };
}

/** Keeps a key where the task itself has it, since `transcript` and `evidence` are graded as they are stored. */
export function redactAttempt(attempt: Attempt): Attempt {
  // First, since a resumed run may have used an endpoint whose key the header does not have.
  const { endpoint } = redactSettings({ endpoint: attempt.endpoint });
  const { transcript, evidence, hasTaskSecret, ...metadata } = attempt;
  const taskContent = transcript.filter(({ role }) => hasTaskSecret || role === "system" || role === "user");
  // A patch has whole files of the task, including lines that the model never saw.
  const patch = isObject(evidence) && "patch" in evidence ? { patch: evidence.patch } : undefined;
  const redactedEvidence = redactSecrets(evidence, taskContent);
  return {
    ...redactSecrets(metadata),
    id: attempt.id,
    ...(endpoint && { endpoint }),
    transcript: redactSecrets(transcript, taskContent),
    hasTaskSecret,
    evidence: patch ? { ...(redactedEvidence as object), ...patch } : redactedEvidence,
  };
}

export function redactGrade(grade: Grade): Grade {
  return { ...grade, outcome: redactSecrets(grade.outcome) };
}
