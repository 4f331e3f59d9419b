import { cut, visible } from "../text.ts";

/** Shortens what a card shows, and remembers whether anything was left out. */
export class Room {
  wasCut = false;

  /** At 1 every part gets its full allowance; smaller scales are tried until Slack's size limit is met. */
  constructor(private readonly scale: number) {}

  /** At most `max` characters and `maxLines` lines. With one line, breaks are shown as ⏎. */
  text(text: string, max: number, maxLines = 1): string {
    const allowed = Math.max(Math.floor(max * this.scale), Math.min(max, 24));
    // One more than fits, so that a cut shows; the rest of a huge value is never looked at.
    const start = text.slice(0, allowed + 2);
    const lines = visible(start).split("\n");
    const joined = maxLines === 1 ? lines.join("⏎") : lines.slice(0, maxLines).join("\n");
    const whole = start === text && (maxLines === 1 || lines.length <= maxLines);
    if (whole && joined.length <= allowed) return joined;
    this.wasCut = true;
    return cut(`${joined}…`, allowed);
  }

  /** The first few items, and how many are left out. */
  items<T>(items: readonly T[], max: number): { shown: T[]; more: number } {
    const shown = items.slice(0, Math.ceil(max * Math.sqrt(this.scale)));
    if (shown.length < items.length) this.wasCut = true;
    return { shown, more: items.length - shown.length };
  }
}
