// The text of the files that `init` writes.
import { DEFAULTS } from "./defaults.ts";

export const PLACEHOLDER_REVIEWER = "you@example.com";

export interface Starter {
  /** An email address or a Slack user id. */
  reviewer: string;
  /** A `#name` or an id. */
  channel: string;
  http: boolean;
  agent: { key: string; hash: string };
  operator: { key: string; hash: string };
}

/** The demo's policy has this tool too. Later tools refer to its rule as `*own_order`. */
export const GET_ORDER = `get_order:
    risk: read # Allowed, unless a rule says otherwise.
    args:
      order_id: { type: string }
    rules:
      - &own_order
        name: someone else's order
        deny: facts.order.owner != user
        reason: "{user} does not own order {args.order_id}"`;

export function policyText({ reviewer, channel, agent, operator }: Starter): string {
  const you = JSON.stringify(reviewer);
  const where = JSON.stringify(channel);
  const identity = reviewer.includes("@") ? `email: ${you}` : `slack_user: ${you}`;
  return `# What agents may do, and who approves the rest. It holds no secrets: keep it in version control.
# \`countersign policy check\` checks it, and SIGHUP makes a running service read it again.
version: 1

agents:
  support:
    # The hash of the key in agent.env. \`countersign key agent\` makes another.
    keys: ["${agent.hash}"]
    # Told when a budget is spent, and can grant more.
    owner: ${you}
    # Any other tool is denied.
    tools: [get_order, refund_order, close_account]
    budget:
      run: { steps: 20, usd: 0.25, calls: 50 }
      per_day: { usd: 50 }
    # Halts a run that keeps trying what it may not do.
    breaker: { denials: 5, within: 1m }

# Prices the steps that an agent reports. Use your own models' names and prices.
models:
  small: { input_usd_per_million: 0.50, output_usd_per_million: 2.00 }

# Who may use the command line.
operators:
  admin:
    # The hash of the key in .env.
    keys: ["${operator.hash}"]
    # Who this is in Slack, for \`approve\` and \`reject\`.
    ${identity}

# Who may use /agent-kill, and where alerts go.
on_call:
  channel: ${where}
  users: [${you}]

reviews:
  default:
    channel: ${where}
    # Email addresses or Slack ids. Nobody can approve a call made on their own behalf.
    users: [${you}]
    # groups: ["@support-leads"]
    # quorum: 2
    remind_after: 15m
    # An unanswered request is denied.
    expires_after: 1h

# \`args\` come from the model. \`user\` and \`facts\` come from the agent's own code.
tools:
  ${GET_ORDER}

  refund_order:
    risk: money # Allowed up to ask_above.
    summary: "Refund {args.amount} to {user} for order {args.order_id}"
    args:
      order_id: { type: string }
      amount: { type: money, currency: USD, ask_above: 50, deny_above: 5000, editable: true }
    rules:
      - *own_order

  close_account:
    risk: destructive # Always asks, and the card asks for confirmation.
    summary: "Close the account of {args.account}"
    args:
      account: { type: string }
    rules:
      - deny: args.account != user
        reason: customers can close only their own account

limits:
  # Judges refunds by their total, so that splitting one does not get it past the reviewer or the price.
  - name: refunds per order
    tools: [refund_order]
    sum: args.amount
    per: args.order_id
    ask_above: 50
    deny_above: facts.order.total
`;
}

const ADDRESS = `COUNTERSIGN_URL=http://127.0.0.1:${DEFAULTS.port}`;

export function envText({ http, operator }: Starter): string {
  const clicks = http
    ? "# From the app's Basic Information page.\nSLACK_SIGNING_SECRET="
    : "# From Basic Information, App-Level Tokens, with the scope connections:write (xapp-).\nSLACK_APP_TOKEN=";
  return `# For the service and its operator. Keep it out of version control, and away from agents.

# From the Slack app's Install App page (xoxb-).
SLACK_BOT_TOKEN=
${clicks}

# For kill, pending, approve and the other commands that call the service.
${ADDRESS}
COUNTERSIGN_KEY=${operator.key}

# Without these two, the data is kept in ${DEFAULTS.dataDir}/. \`openssl rand -hex 32\` makes a secret.
# DATABASE_URL=postgres://USER:PASSWORD@HOST:5432/countersign
# COUNTERSIGN_SECRET=
`;
}

export function agentEnvText({ agent }: Starter): string {
  return `# For the agent "support". Keep it out of version control.\n${ADDRESS}\nCOUNTERSIGN_KEY=${agent.key}\n`;
}
