import { Command } from "commander";
import { PolicyError } from "../../policy/file/place.ts";
import { inline } from "../../policy/format.ts";
import type { CaseResult } from "../../replay/cases/run-cases.ts";
import { DEFAULTS } from "../../setup/defaults.ts";

const FAILED = 1;
const COULD_NOT_RUN = 2;

export function policyCommand(): Command {
  const policy = new Command("policy").description("Check and test a policy file");
  policy
    .command("check")
    .description("Load policies and list what is wrong with them")
    .argument("[files...]", "policy files", [DEFAULTS.policy])
    .option("--strict", "fail on warnings too")
    .action(check);
  policy
    .command("test")
    .description("Run YAML cases against a policy, offline")
    .argument("[paths...]", "case files, or folders that hold *.test.yaml", ["."])
    .option("--policy <file>", "the policy to test, in place of the one that each case file names")
    .action(test);
  policy
    .command("schema")
    .description("Print the policy file's JSON Schema, for editors")
    .action(async () => {
      const { policyJsonSchema } = await import("../../policy/file/json-schema.ts");
      console.log(JSON.stringify(policyJsonSchema(), null, 2));
    });
  return policy;
}

async function check(files: string[], options: { strict?: boolean }): Promise<void> {
  const { loadPolicy } = await import("../../policy/load.ts");
  for (const file of files) {
    const policy = await loadPolicy(file).catch((error) => reportProblems(error, FAILED));
    if (!policy) continue;
    for (const warning of policy.warnings) console.error(`warning: ${warning}`);
    if (options.strict && policy.warnings.length > 0) process.exitCode = FAILED;
    const sizes = [
      counted(policy.agents.size, "agent"),
      counted(policy.tools.size, "tool"),
      counted(policy.reviews.size, "review"),
    ];
    console.log(`${file} is valid: ${sizes.join(", ")} (${policy.hash})`);
  }
}

async function test(paths: string[], options: { policy?: string }): Promise<void> {
  const { caseFilesAt, runCaseFile } = await import("../../replay/cases/run-cases.ts");
  const results: CaseResult[] = [];
  for (const path of paths) {
    const files = await caseFilesAt(path).catch((error) => reportProblems(error, COULD_NOT_RUN));
    for (const file of files ?? []) {
      const own = await runCaseFile(file, options.policy).catch((error) =>
        reportProblems(error, COULD_NOT_RUN),
      );
      for (const result of own ?? []) {
        results.push(result);
        if (result.failure)
          console.log(`${file}:${result.failure.line}: ${inline(result.name)}\n  ${result.failure.message}`);
      }
    }
  }
  const failed = results.filter((result) => result.failure).length;
  if (results.length > 0) console.log(`${counted(results.length - failed, "case")} passed, ${failed} failed`);
  if (failed > 0) process.exitCode ||= FAILED;
}

function reportProblems(error: unknown, exitCode: number): undefined {
  if (!(error instanceof PolicyError)) throw error;
  console.error(error.message);
  process.exitCode = exitCode;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
