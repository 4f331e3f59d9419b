import { Lexer, LineCounter, parseDocument } from "yaml";
import type { Json } from "../../json/value.ts";
import { PolicyError, Report } from "./place.ts";
import { DEEPEST, YamlReader } from "./yaml-reader.ts";

const ADVICE: Record<string, string> = {
  TAB_AS_INDENT: "indent with spaces",
  MULTIPLE_DOCS: "remove the second ---",
  BAD_INDENT: "check the indentation, and that each bracket is closed",
};
const QUOTE_IT = 'check the indentation, and quote text that starts with ! { [ " @ or #, or holds ": "';

/** Reads YAML as plain data, with a report that knows the line of each value. */
export function readYaml(saved: string, file: string): { value: Json; report: Report } {
  // YAML counts a lone CR as a line break and the library does not. Accents are composed, as models
  // write them: a rule about "José" must not depend on the editor that saved it.
  const text = saved.replace(/\r\n?/g, "\n").normalize();
  refuseDeepBrackets(text, file);
  const lineCounter = new LineCounter();
  // The library's own checks of duplicate keys and aliases are quadratic, so the reader makes them.
  const document = parseDocument(text, {
    lineCounter,
    schema: "core",
    uniqueKeys: false,
    prettyErrors: false,
  });
  const reader = new YamlReader(file, lineCounter);
  const value = reader.read(document.contents, 0);
  const [error] = document.errors;
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    const hasHardSpace = text.split("\n")[line - 1]?.includes("\u00a0");
    const advice = hasHardSpace
      ? "replace this line's non-breaking spaces"
      : (ADVICE[error.code] ?? QUOTE_IT);
    reader.report.fail(line, error.message, advice);
  }
  reader.report.throwIfFailed();
  return { value, report: new Report(file, (path) => reader.lineOf(value, path)) };
}

/** Parsing a file of nothing but brackets takes seconds, so they are counted first. */
function refuseDeepBrackets(text: string, file: string): void {
  let depth = 0;
  let line = 1;
  for (const token of new Lexer().lex(text)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token.includes("\n")) line += token.split("\n").length - 1;
    if (depth > DEEPEST)
      throw new PolicyError([`${file}:${line}: the file is nested more than ${DEEPEST} deep`]);
  }
}
