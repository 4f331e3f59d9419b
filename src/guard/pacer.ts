import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** Shares the event loop during one long scan. */
export class Pacer {
  private sliceStart = performance.now();

  get due(): boolean {
    return performance.now() - this.sliceStart > SLICE_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.sliceStart = performance.now();
  }
}
