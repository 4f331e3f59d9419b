import { median, ms, timed, whole } from "../rig/figures.ts";

export const SCALES = [1, 10];
export const QUICK = Boolean(process.env.BENCH_QUICK);

const duration = (time) => (time < 1000 ? ms(time) : `${(time / 1000).toFixed(1)} s`);

function cell({ size, time, bare, entries }) {
  const notes = [
    size,
    entries && `${whole(entries)} entries, ${whole((entries / time) * 1000)}/s`,
    bare && `${(time / bare).toFixed(2)}× the bare ${duration(bare)}`,
  ].filter(Boolean);
  return `${duration(time)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}

export class Table {
  #rows = new Map();

  column(scale) {
    /**
     * Records the median time of `work`, which checks its own answer. `before` is not timed, and makes
     * the input of each sample. `bare` is the same job without Countersign; the two take turns.
     */
    const time = async (name, { samples = 30, before, bare, ...notes }, work) => {
      const [times, bareTimes] = [[], []];
      const warmUps = QUICK ? 0 : Math.floor(samples / 3);
      for (let n = -warmUps; n < (QUICK ? 1 : samples); n += 1) {
        const input = await before?.();
        const bareTime = bare && (await timed(() => bare(input)));
        const ownTime = await timed(() => work(input)).catch((cause) => {
          throw new Error(`${name} failed at scale ${scale}`, { cause });
        });
        if (n < 0) continue;
        times.push(ownTime);
        bareTimes.push(bareTime);
      }
      const measured = { ...notes, time: median(times), bare: bare && median(bareTimes) };
      this.#rows.set(name, [...(this.#rows.get(name) ?? []), measured]);
    };
    /** For what has no input to grow. */
    const timeOnce = async (...row) => scale === SCALES[0] && time(...row);
    return { time, timeOnce };
  }

  markdown() {
    const rows = [...this.#rows].map(([name, [usual, large]]) => {
      const grown = large ? [cell(large), `${(large.time / usual.time).toFixed(1)}×`] : ["", ""];
      return [name, cell(usual), ...grown];
    });
    const head = ["Interface", "Usual input", "Ten times that", "Growth"];
    return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
  }
}
