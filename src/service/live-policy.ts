import type { Logger } from "pino";
import { createGuard } from "../guard/guard.ts";
import type { Guard, GuardOptions } from "../guard/types.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Policy } from "../policy/types.ts";
import type { Keyring } from "../secrets/keyring.ts";
import { enqueueNotice } from "../slack/outbox/notices.ts";
import { checkWebhookSecrets } from "../webhooks/signing.ts";
import type { Core } from "./core.ts";

export async function loadUsablePolicy(path: string, env: NodeJS.ProcessEnv, log: Logger): Promise<Policy> {
  const policy = await loadPolicy(path);
  checkWebhookSecrets(policy.webhooks, env);
  for (const warning of policy.warnings) log.warn(warning);
  return policy;
}

export function guardsOf(policy: () => Policy, keyring: Keyring): Core["guard"] {
  const guards = new WeakMap<GuardOptions, Guard>();
  return (agent) => {
    const options = (agent !== undefined && policy().agents.get(agent)?.guard) || policy().guard;
    let guard = guards.get(options);
    if (!guard) {
      guard = createGuard(options, keyring.hash);
      guards.set(options, guard);
    }
    return guard;
  };
}

/** The policy in the file, or undefined after saying why the one in force stays. */
export async function reread(core: Core, path: string): Promise<Policy | undefined> {
  try {
    const policy = await loadUsablePolicy(path, core.env, core.log);
    core.log.info({ policy: policy.hash }, "policy reloaded");
    return policy;
  } catch (error) {
    const { hash, onCall } = core.policy();
    const cause = await core.guard().mask(error instanceof Error ? error.message : String(error));
    core.log.error({ policy: hash, cause }, "the new policy was refused; the old one stays in force");
    if (!onCall) return undefined;
    const text = `A new policy was refused, and ${hash} stays in force. \`countersign policy check\` says why.`;
    const notice = {
      key: `reload:${hash}:${Math.floor(core.now() / 60_000)}`,
      channel: onCall.channel,
      text,
    };
    await enqueueNotice(core.db.orm, notice, core.now()).catch((err: unknown) =>
      core.log.warn({ err }, "on-call was not told"),
    );
    return undefined;
  }
}
