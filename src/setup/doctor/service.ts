import { CountersignError, messageOf } from "../../client/errors.ts";
import { type Endpoint, request, resolveEndpoint } from "../../client/transport.ts";
import { hashKey } from "../../policy/keys.ts";
import type { Policy } from "../../policy/types.ts";
import { type Finding, failure, note, ok, warning } from "./finding.ts";
import { judgeReplicas, type Replica } from "./replicas.ts";

const KEY_FIX = "Set COUNTERSIGN_KEY to an operator's key. `countersign key operator` makes one.";
const URL_FIX = "Set COUNTERSIGN_URL to the address that `countersign serve` listens on.";

/** Whether the operators' commands would work from here. */
export async function* checkService(
  env: NodeJS.ProcessEnv,
  policy: Policy | undefined,
): AsyncGenerator<Finding> {
  const key = env.COUNTERSIGN_KEY?.trim();
  if (!key)
    yield warning("COUNTERSIGN_KEY is not set, so `countersign kill` will not work from here", KEY_FIX);
  else if (policy) yield checkKey(policy, key);

  try {
    // `/readyz` takes any key or none.
    const endpoint = resolveEndpoint({ url: env.COUNTERSIGN_URL ?? "", key: key || "none" });
    const { slack } = await request<{ slack: string }>(endpoint, "GET", "/readyz");
    yield ok(`The service is ready at ${new URL(endpoint.url).origin}`);
    if (slack !== "connected")
      yield failure(
        "The service is not connected to Slack",
        "Its log says why. After changing a token, restart it.",
      );
    // With Postgres, the database has already been asked.
    if (key && !env.DATABASE_URL) yield* await checkReplicas(endpoint, policy);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    if (error.kind === "unreachable") yield note(`${error.message}. \`countersign serve\` starts it`);
    else yield failure(error.message, error.kind === "unavailable" ? "See the service's log." : URL_FIX);
  }
}

function checkKey(policy: Policy, key: string): Finding {
  const holder = policy.keys.get(hashKey(key));
  if (holder?.role === "operator") return ok(`COUNTERSIGN_KEY is the key of operator ${holder.name}`);
  return failure(
    `COUNTERSIGN_KEY is ${holder ? `the key of agent ${holder.name}` : "not in the policy"}`,
    KEY_FIX,
  );
}

async function checkReplicas(endpoint: Endpoint, policy: Policy | undefined): Promise<Finding[]> {
  try {
    const { replicas } = await request<{ replicas: Replica[] }>(endpoint, "GET", "/v1/replicas");
    return judgeReplicas(replicas, policy);
  } catch (error) {
    const fix = "If the key is new in the policy, send the service SIGHUP.";
    return [failure(`The service did not list its replicas: ${messageOf(error)}`, fix)];
  }
}
