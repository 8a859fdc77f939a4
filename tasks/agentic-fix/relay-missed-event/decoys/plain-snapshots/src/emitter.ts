type Listener<T> = (payload: T) => void;

export class Emitter<Payloads> {
  private readonly listeners: { [Name in keyof Payloads]?: Listener<Payloads[Name]>[] } = {};

  /** Adds a listener. Returns a function that removes it. */
  on<Name extends keyof Payloads>(name: Name, listener: Listener<Payloads[Name]>): () => void {
    const list = (this.listeners[name] ??= []);
    list.push(listener);
    return () => {
      const index = list.indexOf(listener);
      if (index !== -1) list.splice(index, 1);
    };
  }

  once<Name extends keyof Payloads>(name: Name, listener: Listener<Payloads[Name]>): () => void {
    const off = this.on(name, (payload) => {
      off();
      listener(payload);
    });
    return off;
  }

  emit<Name extends keyof Payloads>(name: Name, payload: Payloads[Name]): void {
    for (const listener of [...(this.listeners[name] ?? [])]) listener(payload);
  }
}
