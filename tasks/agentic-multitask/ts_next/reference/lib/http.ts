export const refuse = (status: number, error: string) => Response.json({ error }, { status });

export const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";

/** A body that is not JSON has no fields. */
export async function fieldsOf(request: Request): Promise<Record<string, unknown>> {
  return (await request.json().catch(() => null)) ?? {};
}
