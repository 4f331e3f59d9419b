import { CountersignError } from "../client/errors.ts";

const WHICH_KEY =
  "This command needs an operator's key in COUNTERSIGN_KEY, from the environment or else from .env. `countersign key operator` makes one.";

/** What an operator can do about a failed call to the service. */
export function adviceOn(error: unknown): string[] {
  if (!(error instanceof CountersignError)) return [];
  const code = error.problem?.code;
  if (code === "stale") return ["`countersign pending ID` shows it as it is now. Then give --revision."];
  if (code === "barred")
    return ["`countersign doctor` checks who each operator is in Slack, and gives the fix."];
  if (error.kind === "unauthenticated" || (error.kind === "forbidden" && !code)) return [WHICH_KEY];
  if (error.kind === "unreachable" || error.kind === "bad_answer")
    return ["Check that `countersign serve` is running, and that COUNTERSIGN_URL is its address."];
  return [];
}
