import { anyOf, type Detector, matching } from "./detector.ts";

/** Keys that secretlint misses, or finds only at one exact length: a prefix, then the rest. */
const FORMATS: Record<string, [prefix: RegExp, rest: RegExp]> = {
  "OpenAI, Anthropic, OpenRouter, DeepSeek": [/sk-/, /[\w-]{20,}/],
  "Stripe, Clerk": [/[sr]k_(?:live|test|prod)_/, /[A-Za-z\d]{10,}/],
  "Webhook signing secret": [/whsec_/, /[A-Za-z\d+/]{24,}={0,2}/],
  "AWS access key": [/A[KS]IA/, /[A-Z\d]{16}(?![A-Za-z\d])/],
  "Google API key": [/AIza/, /[\w-]{35,}/],
  "Google OAuth": [/GOCSPX-|ya29\./, /[\w-]{24,}(?:\.[\w-]{20,})?/],
  GitHub: [/gh[pousr]_|github_pat_/, /\w{30,}/],
  GitLab: [/gl(?:pat|rt|dt|ptt)-/, /[\w-]{20,}/],
  "Hugging Face, Groq, Replicate": [/hf_|gsk_|r8_/, /[A-Za-z\d]{30,}/],
  "xAI, Perplexity": [/xai-|pplx-/, /[A-Za-z\d]{40,}/],
  SendGrid: [/SG\./, /[\w-]{16,32}\.[\w-]{30,}/],
  Twilio: [/SK/, /[a-f\d]{32}(?!\w)/],
  DigitalOcean: [/do[opr]_v1_/, /[a-f\d]{64}/],
  Databricks: [/dapi/, /[a-f\d]{32}/],
  PyPI: [/pypi-AgE/, /[\w-]{40,}/],
  Square: [/sq0(?:atp|csp)-/, /[\w-]{22,}/],
  Razorpay: [/rzp_live_/, /[A-Za-z\d]{14,}/],
  "Docker, Supabase, Notion": [/dckr_pat_|sb_secret_|sbp_|ntn_/, /[\w-]{27,}/],
  "Vault, Grafana, Pinecone, LangSmith": [/hvs\.|glsa_|pcsk_|lsv2_/, /[\w-]{32,}/],
  Atlassian: [/ATATT3/, /[\w=-]{40,}/],
  "Slack session and refresh": [/xox[cdes]-/, /[A-Za-z\d-]{24,}/],
};

const formats = Object.values(FORMATS);
const START = "(?<![A-Za-z\\d])";
const KEY = new RegExp(
  `${START}(?:${formats.map(([prefix, rest]) => `(?:${prefix.source})${rest.source}`).join("|")})`,
);

/** Slugs such as `sk-hynix-quarterly-report-2026` share a prefix with keys, and have no long random part. */
function isSlug(key: string): boolean {
  return /^sk-[a-z\d-]+$/.test(key) && !/[a-z\d]{16}/.test(key) && !/^sk-(?:proj|ant|test|live)-/.test(key);
}

export const providerKeys: Detector = {
  entity: "api_key",
  hint: new RegExp(`${START}(?:${anyOf(formats.map(([prefix]) => prefix)).source})[\\w+/=-]{10}`),
  shortest: 18,
  load: () => matching(KEY, (key) => !isSlug(key)),
};

/** Runs to the footer, or to the end of what can be key material, since a cut-off key is still a leak. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<body>[\w\s+/=\\:,.()-]*?)(?:-----END [A-Z\d ]{0,40}-----|(?=[^\w\s+/=\\:,.()-])|$)/;

export const privateKeys: Detector = {
  entity: "api_key",
  hint: /PRIVATE KEY/,
  shortest: 40,
  load: () => matching(PRIVATE_KEY, (_, match) => /[A-Za-z\d+/]{16}/.test(match.groups?.body ?? "")),
};
