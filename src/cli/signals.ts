const SHUTDOWN_MS = 25_000;

/** Exits once `stop` has ended after a signal. Nothing acknowledged is lost if it has to be cut short. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let stopping = false;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => {
      // A terminal and npm each pass Ctrl-C on, so it arrives twice.
      if (stopping) return;
      stopping = true;
      setTimeout(() => process.exit(1), SHUTDOWN_MS);
      void stop().then(() => process.exit(0));
    });
  }
}
