/** `fault` would invalidate measurements, `note` is informational, and `unknown` could not be checked. */
export type Finding = { status: "ok" | "note" | "unknown" | "fault"; detail: string; fix?: string };

export type Check = Finding & { name: string };
