/**
 * Loads values by key and remembers them.
 *
 * - Calls for one key that overlap share one load.
 * - A failure reaches the callers that were waiting for it, and is not remembered.
 * - After `invalidate`, the next `get` starts a new load. A load from before still answers its own
 *   callers, but however it ends, it has no effect on any later call.
 */
export class Loader<Value> {
  private readonly values = new Map<string, Value>();
  private readonly loading = new Map<string, Promise<Value>>();

  constructor(private readonly load: (key: string) => Promise<Value>) {}

  async get(key: string): Promise<Value> {
    if (this.values.has(key)) return this.values.get(key) as Value;
    const pending = this.loading.get(key);
    if (pending) return pending;

    const promise = this.load(key);
    this.loading.set(key, promise);
    const value = await promise;
    this.values.set(key, value);
    this.loading.delete(key);
    return value;
  }

  invalidate(key: string): void {
    this.values.delete(key);
  }
}
