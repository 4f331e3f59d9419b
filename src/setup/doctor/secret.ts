import { messageOf } from "../../client/errors.ts";
import { checkSecret } from "../../secrets/service-secret.ts";
import { type Finding, failure } from "./finding.ts";

export function secretFault(env: NodeJS.ProcessEnv): Finding | undefined {
  try {
    checkSecret(env);
    return undefined;
  } catch (error) {
    return failure("COUNTERSIGN_SECRET is missing or too short", messageOf(error));
  }
}
