import { messageOf } from "../../client/errors.ts";
import { fitsHeader, variablesOf } from "../../facts/request.ts";
import type { Policy } from "../../policy/types.ts";
import { signersOf } from "../../webhooks/signing.ts";
import { type Finding, failure, ok } from "./finding.ts";

/** The environment variables that the policy names. */
export function* checkVariables(policy: Policy, env: NodeJS.ProcessEnv): Generator<Finding> {
  for (const webhook of policy.webhooks) {
    try {
      signersOf(webhook, env);
      yield ok(`Webhook ${webhook.name} has its secret in ${webhook.secretEnv}`);
    } catch (error) {
      yield failure(
        `Webhook ${webhook.name} has no usable secret, so \`serve\` will not start`,
        messageOf(error),
      );
    }
  }

  for (const [name, tools] of lookupVariables(policy)) {
    const value = env[name]?.trim();
    const denied = `every call of ${[...tools].join(", ")} is denied`;
    if (!value)
      yield failure(`${name} is not set and a look-up needs it, so ${denied}`, `Set ${name} in .env.`);
    else if (!fitsHeader(value))
      yield failure(`${name} cannot go in a look-up's header, so ${denied}`, "Make it one line of ASCII.");
    else yield ok(`${name} is set, for look-ups`);
  }
}

/** The tools that need each `${NAME}`. */
function lookupVariables(policy: Policy): Map<string, Set<string>> {
  const needs = new Map<string, Set<string>>();
  for (const tool of policy.tools.values()) {
    for (const name of tool.lookups.flatMap(variablesOf)) {
      needs.set(name, (needs.get(name) ?? new Set<string>()).add(tool.name));
    }
  }
  return needs;
}
