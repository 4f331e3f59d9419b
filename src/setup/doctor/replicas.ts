import type { Policy } from "../../policy/types.ts";
import { type Finding, failure, ok, warning } from "./finding.ts";

export type Replica = { id: string; host: string; policy: string };

export function judgeReplicas(replicas: Replica[], policy: Policy | undefined): Finding[] {
  const [hash, ...others] = new Set(replicas.map((replica) => replica.policy));
  if (hash === undefined) return [];
  if (others.length > 0) {
    const list = replicas.map(({ id, host, policy }) => `${host} (${id}) has ${policy}`).join("; ");
    return [
      failure(`Replicas disagree on the policy: ${list}`, "Give each the same file, and send it SIGHUP."),
    ];
  }
  if (policy && hash !== policy.hash) {
    const text = `The service is running the policy ${hash}, and this file is ${policy.hash}`;
    return [warning(text, "Send the service SIGHUP, or restart it, so that it reads the file.")];
  }
  return [ok(`Every running replica (${replicas.length}) has the policy ${hash}`)];
}
