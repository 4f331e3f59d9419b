import { Webhook as Signer } from "standardwebhooks";
import { Refusal } from "../errors.ts";
import type { Webhook } from "../policy/types.ts";

const SECRET = /^whsec_([A-Za-z0-9+/]+={0,2})$/;
const HOW = 'Make one with: echo "whsec_$(openssl rand -base64 32)"';

/** One for each of the webhook's secrets. Refuses when there is none, or one is malformed. */
export function signersOf({ name, secretEnv }: Webhook, env: NodeJS.ProcessEnv): Signer[] {
  const secrets = env[secretEnv]?.match(/[^\s,]+/g);
  if (!secrets) throw new Refusal("invalid", `Webhook ${name} needs its secret in ${secretEnv}. ${HOW}`);
  return secrets.map((secret) => {
    const key = Buffer.from(SECRET.exec(secret)?.[1] ?? "", "base64");
    if (key.length < 24 || key.length > 64) {
      throw new Refusal(
        "invalid",
        `Each secret in ${secretEnv}, for webhook ${name}, must be whsec_ and 24 to 64 bytes in base64. ${HOW}`,
      );
    }
    return new Signer(key, { format: "raw" });
  });
}

export function checkWebhookSecrets(webhooks: readonly Webhook[], env: NodeJS.ProcessEnv): void {
  for (const webhook of webhooks) signersOf(webhook, env);
}

export function signedHeaders(
  signers: Signer[],
  id: string,
  body: string,
  now: number,
): Record<string, string> {
  return {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now / 1000)),
    "webhook-signature": signers.map((signer) => signer.sign(id, new Date(now), body)).join(" "),
  };
}
