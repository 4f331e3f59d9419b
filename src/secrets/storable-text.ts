import type { Guard } from "../guard/types.ts";

/** What a person typed, with secrets masked and without the characters that Postgres and JSON tools refuse. */
export function storableText(guard: Guard, text: string): Promise<string> {
  return guard.mask(text.toWellFormed().replaceAll("\0", "\uFFFD"));
}
