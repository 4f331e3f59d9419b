import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { generateKey } from "../policy/keys.ts";
import { DEFAULTS } from "./defaults.ts";
import { ENV_FILE } from "./env-file.ts";
import { createAppLink } from "./slack-app.ts";
import { agentEnvText, envText, PLACEHOLDER_REVIEWER, policyText } from "./starter.ts";

export interface InitOptions {
  reviewer?: string;
  channel: string;
  /** The service's public address, for a Slack app that uses HTTP. */
  http?: string;
}

const AGENT_ENV_FILE = "agent.env";
const PRIVATE = 0o600;
const IGNORED = [ENV_FILE, AGENT_ENV_FILE, `${DEFAULTS.dataDir}/`, "node_modules/"];

/** Writes a new set-up into `folder`, and returns the lines that say what to do next. */
export function init(folder: string, options: InitOptions): string[] {
  const link = createAppLink(options.http);
  const starter = {
    reviewer: reviewerOf(options.reviewer ?? PLACEHOLDER_REVIEWER),
    channel: channelOf(options.channel),
    http: options.http !== undefined,
    agent: generateKey(),
    operator: generateKey(),
  };
  const files: { name: string; text: string; mode?: number; about: string }[] = [
    { name: DEFAULTS.policy, text: policyText(starter), about: "the policy" },
    { name: ENV_FILE, text: envText(starter), mode: PRIVATE, about: "Slack's tokens and your operator key" },
    { name: AGENT_ENV_FILE, text: agentEnvText(starter), mode: PRIVATE, about: "the agent's key" },
  ];

  // The keys and their hashes belong together, so it is all three files or none.
  const exists = (name: string): boolean => Boolean(lstatSync(join(folder, name), { throwIfNoEntry: false }));
  const taken = files.map(({ name }) => name).filter(exists);
  if (taken.length > 0) {
    throw new Refusal(
      "conflict",
      `Nothing was written, since these exist: ${taken.map((name) => join(folder, name)).join(", ")}. Name a new folder, as in \`countersign init approvals\`. \`countersign init --link\` prints only the Slack link.`,
    );
  }
  const hasGitignore = exists(".gitignore");
  if (!hasGitignore)
    files.push({ name: ".gitignore", text: `${IGNORED.join("\n")}\n`, about: "keeps the keys out of git" });
  mkdirSync(folder, { recursive: true });
  for (const { name, text, mode } of files) writeFileSync(join(folder, name), text, { flag: "wx", mode });

  const steps = [
    ...(hasGitignore
      ? [`Add ${ENV_FILE}, ${AGENT_ENV_FILE} and ${DEFAULTS.dataDir}/ to your .gitignore.`]
      : []),
    ...(options.reviewer
      ? []
      : [`In the policy, replace each ${PLACEHOLDER_REVIEWER} with your address in Slack.`]),
    "Create the Slack app with the link above, and install it to your workspace.",
    `Copy its ${starter.http ? "bot token and signing secret" : "two tokens"} into ${ENV_FILE}, which says where they are.`,
    `In ${starter.channel}, type /invite @Countersign.`,
    `Run \`countersign doctor\`, then \`countersign serve\`${folder === "." ? "" : `, in ${folder}`}.`,
    ...(starter.http ? ["On the app's Event Subscriptions page, have Slack verify the address."] : []),
  ];
  return [
    ...files.map(({ name, about }) => `Wrote ${join(folder, name)}: ${about}`),
    "",
    "This link creates the Slack app:",
    "",
    link,
    "",
    "Next:",
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
  ];
}

function reviewerOf(typed: string): string {
  if (/^(?:[UW][A-Z0-9]+|[^\s@<>]+@[^\s@<>]+)$/.test(typed.trim())) return typed.trim();
  throw new Refusal("invalid", "--reviewer takes an email address, or a Slack user id such as U012ABCDEF");
}

/** The `#` may be left out, since a shell would take it for a comment. */
function channelOf(typed: string): string {
  const channel = typed.trim();
  if (/^[CG][A-Z0-9]*\d[A-Z0-9]*$/.test(channel)) return channel;
  if (/^#?[^\s#]+$/.test(channel)) return channel.replace(/^#?/, "#");
  throw new Refusal("invalid", "--channel takes a channel's name, or an id such as C012ABCDEF");
}
