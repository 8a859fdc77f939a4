/** Lets a fixed number of holders in at a time, first come, first served. */
export class Semaphore {
  private readonly waiting: (() => void)[] = [];

  private free: number;

  constructor(private readonly size: number) {
    this.free = size;
  }

  async acquire(): Promise<void> {
    if (this.free > 0) {
      this.free -= 1;
      return;
    }
    await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  release(): void {
    this.free = Math.min(this.size, this.free + 1);
    this.waiting.shift()?.();
  }
}
