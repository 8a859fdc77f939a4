export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(status: number, message: string): never {
  throw new Refusal(status, message);
}

export async function fieldsOf(request: Request): Promise<Record<string, unknown>> {
  const body = await request.json().catch(() => null);
  if (typeof body !== "object" || body === null || Array.isArray(body)) refuse(400, "Send a JSON object.");
  return body as Record<string, unknown>;
}

export function text(name: string, value: unknown, pattern: RegExp): string {
  return typeof value === "string" && pattern.test(value) ? value : refuse(400, `${name} is not valid.`);
}

export function integer(name: string, value: unknown, min = -Infinity, max = Infinity): number {
  if (typeof value === "string") value = Number(value);
  const isValid = typeof value === "number" && Number.isSafeInteger(value) && value >= min && value <= max;
  return isValid ? value : refuse(400, `${name} is not valid.`);
}
