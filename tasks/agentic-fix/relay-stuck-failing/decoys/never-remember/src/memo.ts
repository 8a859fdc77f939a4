/** Remembers loaded values by key. Callers that ask during a load share it. */
export class AsyncMemo<Value> {
  private readonly entries = new Map<string, Promise<Value>>();

  constructor(private readonly load: (key: string) => Promise<Value>) {}

  get(key: string): Promise<Value> {
    let entry = this.entries.get(key);
    if (!entry) {
      entry = this.load(key).finally(() => this.forget(key));
      this.entries.set(key, entry);
    }
    return entry;
  }

  forget(key: string): void {
    this.entries.delete(key);
  }
}
