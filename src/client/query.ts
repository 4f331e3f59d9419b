export type Query = Record<string, string | number | undefined>;

/** Leaves out what is undefined. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, `${value}`]],
  );
  return `${path}?${new URLSearchParams(given as [string, string][])}`;
}
