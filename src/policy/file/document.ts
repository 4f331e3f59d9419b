import { readFile } from "node:fs/promises";
import type { z } from "zod";
import type { Json } from "../../json/value.ts";
import { suggest } from "../near.ts";
import { Place, PolicyError } from "./place.ts";
import { readYaml } from "./read-yaml.ts";

const LONGEST_FILE = 2_000_000;

const READ_FAILURES: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "this is a directory, not a file",
  EACCES: "no permission to read it",
  ERR_ENCODING_INVALID_ENCODED_DATA: "the file is not UTF-8 (save it as UTF-8)",
};

const KINDS: Record<string, string> = {
  object: "a set of keys",
  record: "a set of keys",
  array: "a list, such as [a, b]",
  string: "text",
  boolean: "true or false",
};

export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new PolicyError([`${path}: ${READ_FAILURES[code] ?? message}`]);
  }
}

/** Reads YAML that must fit `schema`. `written` is the data as the file has it, before defaults. */
export function parseDocumentAs<Content>(
  schema: z.ZodType<Content>,
  text: string,
  file: string,
): { content: Content; written: Json; place: Place } {
  if (text.length > LONGEST_FILE)
    throw new PolicyError([`${file}:1: the file is longer than 2,000,000 characters`]);
  const { value, report } = readYaml(text, file);
  if (value === null) throw new PolicyError([`${file}:1: the file is empty`]);
  const place = new Place(report);
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return { content: result.data, written: value, place };
  for (const issue of result.error.issues) explain(issue, place.at(...issue.path));
  throw report.toError();
}

function explain(issue: z.core.$ZodIssue, place: Place): void {
  const name = issue.path.length > 0 ? issue.path.map(String).join(".") : "the file";
  if (issue.code === "unrecognized_keys") {
    // `section` puts the known keys in the message.
    for (const key of issue.keys)
      place.at(key).fail(`unknown key "${key}" in ${name}`, adviseOnKey(key, issue.message));
  } else if (issue.input === undefined) {
    place.fail(`${name} is missing`);
  } else if (issue.input === null) {
    place.fail(
      `${name} has no value`,
      'give one or remove the key; an unquoted # starts a YAML comment, so write "#name"',
    );
  } else if (issue.code === "invalid_value") {
    place.fail(
      `${name} is not a known value`,
      suggest(String(JSON.stringify(issue.input)).replaceAll('"', ""), issue.values.map(String)),
    );
  } else if (issue.code === "invalid_type" && Object.hasOwn(KINDS, issue.expected)) {
    place.fail(`${name} must be ${KINDS[issue.expected]}`, adviseOnKind(issue));
  } else {
    place.fail(`${name} ${issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message}`);
  }
}

function adviseOnKey(key: string, known: string): string | undefined {
  if (/^[\d.]+$/.test(key)) return 'inside { } a comma ends the value: write 1200 or "1,200"';
  return suggest(key, known.split(" "));
}

function adviseOnKind(issue: z.core.$ZodIssueInvalidType): string | undefined {
  if (issue.expected === "string") return "put it in quotes";
  const isField =
    ["args", "facts", "fields"].includes(String(issue.path.at(-2))) || issue.path.at(-1) === "items";
  return isField ? "such as { type: string }" : undefined;
}
