import { compilePolicy } from "./compile/policy.ts";
import { parseDocumentAs, readText } from "./file/document.ts";
import { policySchema } from "./file/policy-schema.ts";
import type { Policy } from "./types.ts";

export { PolicyError } from "./file/place.ts";

/** Checks and compiles a policy. Throws a `PolicyError` that lists what is wrong, by line. */
export function parsePolicy(text: string, file = "policy"): Policy {
  const { content, written, place } = parseDocumentAs(policySchema, text, file);
  return compilePolicy(content, written, place);
}

export async function loadPolicy(path: string): Promise<Policy> {
  return parsePolicy(await readText(path), path);
}
