export type Fields = Record<string, unknown>;

/** Text that is not JSON stays text, for its reader to refuse in its own way. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
