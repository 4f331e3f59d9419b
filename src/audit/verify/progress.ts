const WIDTH = 30;
const REDRAW_MS = 100;

export interface ProgressBar {
  show(done: number, total: number): void;
  clear(): void;
}

/** Draws only on a terminal, so that logs and pipes get none of it. */
export function progressBar(output: Pick<NodeJS.WriteStream, "isTTY" | "write">): ProgressBar {
  let drawnAt = Number.NEGATIVE_INFINITY;
  const draw = (text: string): void => {
    if (output.isTTY) output.write(`\r\x1b[K${text}`);
  };
  return {
    show(done, total) {
      if (performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const share = total > 0 ? Math.min(done / total, 1) : 1;
      const bar = "#".repeat(Math.round(share * WIDTH)).padEnd(WIDTH, "-");
      draw(`[${bar}] ${Math.floor(share * 100)}%  ${done.toLocaleString("en-US")} entries`);
    },
    clear: () => draw(""),
  };
}
