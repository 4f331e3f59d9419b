/**
 * Shares each look-up among those who ask while it runs, and keeps its result for `keepMs`.
 * A failure is never kept.
 */
export function remembered<T>(
  keepMs: number,
  now: () => number,
  load: (key: string) => Promise<T>,
): (key?: string) => Promise<T> {
  const known = new Map<string, { value: Promise<T>; until: number }>();
  return (key = "") => {
    const earlier = known.get(key);
    if (earlier && now() < earlier.until) return earlier.value;
    const entry = { value: load(key), until: Number.POSITIVE_INFINITY };
    known.set(key, entry);
    entry.value.then(
      () => {
        entry.until = now() + keepMs;
        if (keepMs === 0) known.delete(key);
      },
      () => known.delete(key),
    );
    return entry.value;
  };
}
