const clocks = new Map<string, { format: Intl.DateTimeFormat; minute: number; day: string; hour: string }>();

/** Names the calendar day or the hour that `now` falls in. An hour that the clocks repeat has two names. */
export function windowOf(timeZone: string, window: "all" | "day" | "hour", now: number): string {
  if (window === "all") return "";
  const minute = Math.floor(now / 60_000);
  let clock = clocks.get(timeZone);
  if (clock?.minute !== minute) {
    const format =
      clock?.format ??
      new Intl.DateTimeFormat("en-US", {
        timeZone,
        year: "numeric",
        month: "2-digit",
        day: "2-digit",
        minute: "numeric",
      });
    const part = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
    clock = {
      format,
      minute,
      day: `${part.year}-${part.month}-${part.day}`,
      hour: `${minute - Number(part.minute)}`,
    };
    clocks.set(timeZone, clock);
  }
  return clock[window];
}
