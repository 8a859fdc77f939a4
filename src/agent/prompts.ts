export const NOTES = {
  noCall:
    "Your reply had no tool call, so nothing ran and no file changed. The user cannot answer or apply your suggestions. Make the next step yourself with a tool call. Call finish only if your tool calls have already completed the task.",
  callAsText:
    "Your reply mentions a tool call but is not in the tool call format, so nothing ran. Send it as a tool call.",
  repeated: "[This call and its result are identical to an earlier one. Try a different call.]",
  finishDeferred:
    "Not finished: this reply had other tool calls, and you had not seen their results. Read them and continue. When the task is complete, call finish as the only call in a reply.",
};

/** `parseError` is absent if the server discarded the call without a reason. */
export function formatParseFailure(parseError = "The server rejected it and reported no reason."): string {
  return `Your tool call could not be parsed, so nothing ran. ${parseError}\n\nCorrect the call and send it again.`;
}

/** The instruction comes last: after a user's report, a small model otherwise answers with advice. */
export function formatFirstMessage(prompt: string, listing: string): string {
  return `${prompt.trimEnd()}

Files in the workspace:
${listing}

Do this task yourself with tool calls. Each call that you write is executed in the workspace, and you get its result \
in the next message. The user cannot answer or apply suggestions. Read a file before you change it. \
Reply with only your first tool call.`;
}
