import { createHmac } from "node:crypto";
import { createGuard, DEFAULT_GUARD } from "../../src/guard/index.ts";

/** Made-up secrets, assembled here so that no scanner takes this file for a leak. */
const random = (length) => "q7Zp2Lk9Xw4Rt8Bn3Vc6Hy1".repeat(20).slice(0, length);
const hex = (length) => "9f3a7c1e5b".repeat(10).slice(0, length);
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const armour = (edge) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

export const CARD = "4242".repeat(4);
export const OTHER_CARD = `${"5".repeat(12)}4444`;
export const TOKEN = random(32);
export const JWT = [encode({ alg: "HS256" }), encode({ sub: "asha" }), random(43)].join(".");
export const PRIVATE_KEY = [armour("BEGIN"), `MIIE${random(60)}`, random(64), armour("END")].join("\n");

export const KEYS = {
  openai: `sk-${"proj"}-${random(48)}`,
  anthropic: `sk-${"ant"}-api03-${random(93)}AA`,
  deepseek: `sk-${hex(32)}`,
  stripe: `sk_${"live"}_${random(24)}`,
  webhook: `whsec_${random(32)}`,
  aws: `AKIA${random(16).toUpperCase()}`,
  google: `AIza${random(35)}`,
  github: `ghp_${random(36)}`,
  githubFineGrained: `github_pat_${random(22)}_${random(59)}`,
  gitlab: `glpat-${random(20)}`,
  huggingFace: `hf_${random(34)}`,
  sendgrid: `SG.${random(22)}.${random(20)}-${random(22)}`,
  twilio: `SK${hex(32)}`,
  slack: ["xoxb", "1234567890", "1234567890123", random(24)].join("-"),
  slackWebhook: `https://hooks.slack.com/${"services"}/T${random(8)}/B${random(8)}/${random(24)}`,
  npm: `npm_${random(36)}`,
  shopify: `shpat_${hex(32)}`,
  linear: `lin_api_${random(40)}`,
  onePassword: `ops_${Buffer.from(JSON.stringify({ secretKey: random(90) })).toString("base64")}`,
  privateKey: PRIVATE_KEY,
};

export function guardWith(options = {}, key = "test key") {
  return createGuard({ ...DEFAULT_GUARD, ...options }, (text) =>
    createHmac("sha256", key).update(text).digest("hex"),
  );
}

export function inspect(args, options = {}, call = {}) {
  return guardWith(options).inspect({ id: "call_7", tool: "send_email", args, ...call });
}
