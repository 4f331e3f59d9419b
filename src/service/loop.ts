import type { Logger } from "pino";

export interface Loop {
  /** Runs a pass now, or right after the one under way. */
  wake(): void;
  /** Resolves when the pass under way has ended. */
  stop(): Promise<void>;
}

/** Calls `runOnce` at intervals, never twice at once. A pass that resolves to true is followed at once. */
export function startLoop(name: string, everyMs: number, log: Logger, runOnce: () => Promise<unknown>): Loop {
  let again = false;
  let stopped = false;
  let failing = false;
  let running: Promise<void> | undefined;

  async function drain(): Promise<void> {
    while (again && !stopped) {
      again = false;
      try {
        if ((await runOnce()) === true) again = true;
        failing = false;
      } catch (err) {
        // One line an outage, not one a pass.
        if (!failing && !stopped)
          log.warn({ err, loop: name }, "a background pass failed and will be retried");
        failing = true;
      }
    }
    running = undefined;
  }

  function wake(): void {
    again = true;
    running ??= Promise.resolve().then(drain);
  }

  const timer = setInterval(wake, everyMs);
  wake();
  return {
    wake,
    async stop() {
      stopped = true;
      clearInterval(timer);
      await running;
    },
  };
}
