import { readdir, stat } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { readText } from "../../policy/file/document.ts";
import { loadPolicy, PolicyError } from "../../policy/load.ts";
import type { Policy } from "../../policy/types.ts";
import { DEFAULTS } from "../../setup/defaults.ts";
import { type CaseCall, type PolicyCase, parseCases } from "./case-file.ts";
import { type Outcome, Rehearsal } from "./rehearsal.ts";

const CASE_FILE = /\.test(\.ya?ml)$/;

export type CaseResult = { name: string; failure?: { line: number; message: string } };

/** The file itself, or those directly in a folder. */
export async function caseFilesAt(path: string): Promise<string[]> {
  // A path that cannot be read is reported when it is opened.
  if (!(await stat(path).catch(() => null))?.isDirectory()) return [path];
  const names = (await readdir(path)).filter((name) => CASE_FILE.test(name)).sort();
  if (names.length === 0) throw new PolicyError([`${path}: no *.test.yaml file in this folder`]);
  return names.map((name) => join(path, name));
}

/** Runs one file of cases against `policyPath`, or else the policy that the file or its name points to. */
export async function runCaseFile(path: string, policyPath?: string): Promise<CaseResult[]> {
  const file = parseCases(await readText(path), path);
  const policy = await loadPolicy(policyPath ?? policyBeside(path, file.policy));
  const results: CaseResult[] = [];
  for (const policyCase of file.casesFor(policy, Date.now())) results.push(await runCase(policy, policyCase));
  return results;
}

function policyBeside(path: string, named: string | undefined): string {
  if (named !== undefined) return isAbsolute(named) ? named : join(dirname(path), named);
  return CASE_FILE.test(path) ? path.replace(CASE_FILE, "$1") : DEFAULTS.policy;
}

async function runCase(policy: Policy, { name, calls }: PolicyCase): Promise<CaseResult> {
  const rehearsal = new Rehearsal(policy);
  for (const call of calls) {
    const outcome = await rehearsal.decide(call);
    const unmet = unmetExpectation(call, outcome);
    if (!unmet) continue;
    const message = `expected ${unmet}, got ${outcome.effect} (${outcome.code}): ${outcome.reason}`;
    return { name, failure: { line: call.line, message } };
  }
  return { name };
}

function unmetExpectation(call: CaseCall, outcome: Outcome): string | undefined {
  if (call.expect !== outcome.effect) return call.expect;
  if (call.code !== undefined && call.code !== outcome.code) return `the code ${call.code}`;
  if (call.reason !== undefined && !outcome.reason.includes(call.reason))
    return `a reason with "${call.reason}"`;
  const [wanted, asked] = [call.reviews, outcome.reviews].map((reviews) => reviews?.toSorted().join(", "));
  return wanted === undefined || wanted === asked ? undefined : `the reviews [${wanted}] and not [${asked}]`;
}
