// Kill notices go first, but a breaker can make them faster than Slack takes them. So each of their two
// privileges has a bound. A replica keeps its own count: losing it only makes cards wait a little longer.
import type { Lane } from "./lanes.ts";
import { type Message, PRIORITY, UPDATES } from "./message.ts";

/** Other channels wait this long at a stretch. By then the notice's trouble is not their share of the limit. */
export const HOLD_MS = 5000;
/** In a channel that cards share, one of them goes after this many notices in a row. */
export const IN_A_ROW = 4;
/** After this long with no notice, the next starts a new row, so that the first of an incident never yields. */
const QUIET_MS = 60_000;

export function hasKillNotice({ name, priority }: Lane): boolean {
  return name !== UPDATES && priority === PRIORITY.kill;
}

export class Precedence {
  #waitingSince: number | undefined;
  readonly #rows = new Map<string, { length: number; at: number }>();

  /** Channels share a limit for the workspace, so the others stand back while a kill notice waits. */
  lanesToServe(lanes: Lane[], now: number): Lane[] {
    const noticeWaits = lanes.some((lane) => hasKillNotice(lane) && !lane.broken);
    this.#waitingSince = noticeWaits ? (this.#waitingSince ?? now) : undefined;
    const holding = this.#waitingSince !== undefined && now - this.#waitingSince < HOLD_MS;
    return lanes
      .filter((lane) => !lane.paused && (!holding || hasKillNotice(lane) || lane.name === UPDATES))
      .sort((a, b) => a.priority - b.priority);
  }

  isCardsTurn(lane: string, now: number): boolean {
    return this.#rowIn(lane, now) >= IN_A_ROW;
  }

  /** Notes a write that Slack accepted. */
  sent({ lane, priority }: Message, now: number): void {
    if (priority === PRIORITY.kill) this.#rows.set(lane, { length: this.#rowIn(lane, now) + 1, at: now });
    else this.#rows.delete(lane);
  }

  #rowIn(lane: string, now: number): number {
    const row = this.#rows.get(lane);
    return row && now - row.at < QUIET_MS ? row.length : 0;
  }
}
