import { existsSync, readFileSync, statSync } from "node:fs";
import { parseEnv } from "node:util";
import { Refusal } from "../errors.ts";

export const ENV_FILE = ".env";
const LONGEST_FILE = 1_000_000;

const NOTHING = /[^\S\n]*(?:#.*)?(?:\n|$)/y;
const NAME = /[^\S\n]*(?:export[^\S\n]+)?([A-Za-z_][\w.-]*)[^\S\n]*=/y;
const QUOTED = /[^\S\n]*("[^"]*"|'[^']*'|`[^`]*`)/y;

/** Sets the file's variables in `env`, except those that it already has. With no `path`: `.env`, if present. */
export function loadEnvFile(path: string | undefined, env: NodeJS.ProcessEnv): void {
  // Python's virtual environments are often a folder of this name.
  if (path === undefined && (!existsSync(ENV_FILE) || statSync(ENV_FILE).isDirectory())) return;
  const file = path ?? ENV_FILE;
  for (const [name, value] of parseEnvFile(readText(file), file)) env[name] ??= value;
}

function readText(file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? "save it as UTF-8" : message;
    throw new Refusal("invalid", `Cannot read ${file}: ${cause}`);
  }
}

/**
 * Node's parser refuses nothing: a stray line or an open quote silently spoils the entries after it. So
 * each entry is checked here and handed over alone. No message quotes a value, since values are secrets.
 */
export function parseEnvFile(saved: string, file: string): Map<string, string> {
  if (saved.length > LONGEST_FILE) throw new Refusal("too_large", `${file} is longer than 1 MB`);
  const text = saved.replace(/\r\n?/g, "\n");
  const variables = new Map<string, string>();
  let at = 0;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    at += match?.[0].length ?? 0;
    return match;
  }

  while (at < text.length) {
    if (take(NOTHING)) continue;
    const start = at;
    const refuse = (cause: string): Refusal =>
      new Refusal("invalid", `${file}:${text.slice(0, start).split("\n").length}: ${cause}`);

    const name = take(NAME)?.[1];
    if (name === undefined) throw refuse("expected NAME=value, or a comment that starts with #");
    const quoted = take(QUOTED)?.[1];
    if (quoted && !take(NOTHING))
      throw refuse(`the quote in ${name} is not closed, or more text follows the closing quote`);
    const value = quoted ?? take(/[^\n]*/y)?.[0] ?? "";
    const fault = quoted ? undefined : faultOfUnquoted(value);
    if (fault) throw refuse(`${name} ${fault}`);
    const parsed = parseEnv(`VALUE=${value.trim()}\n`) as NodeJS.Dict<string>;
    variables.set(name, parsed.VALUE?.trim() ?? "");
  }
  return variables;
}

function faultOfUnquoted(value: string): string | undefined {
  if (/^["'`]/.test(value.trim())) return "has a quote that is not closed";
  if (/^[“”‘’„«]/.test(value.trim())) return "is in curly quotes: use straight ones, or none";
  const hash = value.indexOf("#");
  // A shell keeps the rest and Node drops it, which would cut a password short.
  if (hash >= 0 && !/\s/.test(value.charAt(hash - 1)))
    return "holds a #: put the value in quotes, or a space before the comment";
  return undefined;
}
