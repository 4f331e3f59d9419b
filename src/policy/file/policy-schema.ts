import { z } from "zod";
import { fitsDecimals } from "../amounts.ts";
import { WEBHOOK_EVENTS } from "../types.ts";
import * as scalar from "./scalars.ts";
import { count, duration, name, named, notNegative, section, whole } from "./scalars.ts";
import { entities, limitSchema, toolSchema } from "./tool-schema.ts";

export const WEEKDAYS = [
  "sunday",
  "monday",
  "tuesday",
  "wednesday",
  "thursday",
  "friday",
  "saturday",
] as const;

const guard = section({
  action: z.enum(["block", "log"]),
  allowed_tools: z.array(name),
  denied_tools: z.array(name),
  scan_pii: z.boolean(),
  scan_injection: z.boolean(),
  entities,
  block_entities: entities,
  log_preview: z.boolean(),
}).partial();

const allowance = { steps: whole, usd: notNegative, tokens: whole, calls: whole };
const keys = z.array(scalar.keyHash).default([]).describe("Hashes, as `countersign key` prints them.");

const agent = section({
  keys,
  owner: scalar.person.optional().describe("Who is told when a budget is spent."),
  tools: z.array(name).default([]).describe("Any other tool is denied."),
  mode: z.enum(["enforce", "observe"]).default("enforce"),
  guard: guard.optional().describe("Overrides the top-level guard, key by key."),
  budget: section({
    run: section({ ...allowance, seconds: whole }).partial(),
    user_per_day: section(allowance).partial(),
    per_day: section(allowance).partial(),
  })
    .partial()
    .default({}),
  max_pending: section({ run: count.prefault(100), agent: count.prefault(10_000) }).prefault({}),
  breaker: section({ denials: count, within: duration })
    .optional()
    .describe("Halts a run that is denied this often."),
  requests_per_second: count.prefault(100_000),
});

const roster = {
  channel: scalar.channel,
  users: z.array(scalar.person).default([]),
  groups: z.array(scalar.group).default([]),
};

const review = section({
  ...roster,
  quorum: count.prefault(1).describe("How many distinct people must approve."),
  expires_after: duration.prefault("1h"),
  claim_within: duration.optional().describe("How long an approval can be used."),
  remind_after: duration.optional(),
  escalate: section({ to: name, after: duration }).optional(),
});

const price = notNegative.refine((usd) => fitsDecimals(usd, 6), "must have at most 6 decimals");

const webhook = section({
  url: scalar.httpUrl,
  secret_env: z.string().regex(/^(?!whsec_)[A-Za-z_]\w*$/, "must be the name of an environment variable"),
  events: z.array(z.enum(WEBHOOK_EVENTS)).default([...WEBHOOK_EVENTS]),
});

export const policySchema = section({
  version: z.literal([1, "1"]).default(1),
  time_zone: scalar.text.default("UTC").describe("An IANA name. Days and hours begin in this zone."),
  claim_within: duration.prefault("24h"),
  agents: named(agent).default({}),
  operators: named(
    section({ keys, slack_user: scalar.slackUser.optional(), email: scalar.email.optional() }),
  ).default({}),
  on_call: section(roster).optional().describe("Who may halt agents, and where alerts go."),
  reviews: named(review).default({}).describe("Who approves. `default` is used unless another is named."),
  tools: named(toolSchema).default({}),
  limits: z.array(limitSchema).default([]).describe("Running totals across calls and runs."),
  models: named(section({ input_usd_per_million: price, output_usd_per_million: price })).default({}),
  guard: guard.optional(),
  webhooks: named(webhook).default({}),
  audit: section({
    checkpoint_every: duration.prefault("1h"),
    channel: scalar.channel.optional(),
    retention: duration.optional(),
  }).prefault({}),
  digest: section({
    channel: scalar.channel,
    day: z.string().toLowerCase().pipe(z.enum(WEEKDAYS)).prefault("monday"),
    hour: whole.refine((hour) => hour <= 23, "must be from 0 to 23").prefault(9),
  }).optional(),
});

export type PolicyFile = z.output<typeof policySchema>;
export type AgentFile = z.output<typeof agent>;
export type ReviewFile = z.output<typeof review>;
