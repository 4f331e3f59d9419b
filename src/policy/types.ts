import type { RE2JS } from "re2js";
import type { Entity, GuardOptions } from "../guard/types.ts";
import type { Json, JsonObject } from "../json/value.ts";
import type { Expression } from "./cel/expression.ts";
import type { Template } from "./cel/template.ts";

/** A loaded policy: checked, compiled and with every default filled in. */
export interface Policy {
  /** `sha256:` and the first 16 hex digits of the hash of the file's parsed content. */
  hash: string;
  /** An IANA name. Days and hours of limits and budgets begin in this zone. */
  timeZone: string;
  /** By the key's hash, written `sha256:HEX`. */
  keys: ReadonlyMap<string, Principal>;
  agents: ReadonlyMap<string, Agent>;
  operators: ReadonlyMap<string, Operator>;
  onCall: OnCall | null;
  reviews: ReadonlyMap<string, Review>;
  tools: ReadonlyMap<string, Tool>;
  models: ReadonlyMap<string, ModelPrice>;
  /** The top-level guard, for text that belongs to no agent. */
  guard: GuardOptions;
  webhooks: readonly Webhook[];
  audit: AuditSettings;
  /** The weekly digest; `weekday` is 0 for Sunday. */
  digest: { channel: string; weekday: number; hour: number } | null;
  /** What loads but is probably a mistake, each as `file:line: cause (suggestion)`. */
  warnings: readonly string[];
}

export type Principal = { role: "agent" | "operator"; name: string };

export interface Agent {
  name: string;
  /** A Slack id or an email address. */
  owner: string | null;
  tools: ReadonlySet<string>;
  mode: "enforce" | "observe";
  guard: GuardOptions;
  budget: { run: Allowance | null; userPerDay: Allowance | null; perDay: Allowance | null };
  maxPending: { run: number; agent: number };
  breaker: { denials: number; withinMs: number } | null;
  requestsPerSecond: number;
}

/** Whole numbers throughout: `usd` is in 10^-12 dollars. Only a run's budget has `seconds`. */
export type Allowance = Partial<Record<"steps" | "usd" | "tokens" | "calls" | "seconds", bigint>>;

/** In 10^-12 dollars a token. */
type ModelPrice = { input: bigint; output: bigint };

export type Operator = { name: string; slackUser: string | null; email: string | null };

/** `users` holds Slack ids and lower-case emails; `groups`, group ids and lower-case `@handles`. */
export type Roster = { users: readonly string[]; groups: readonly string[] };

/** A `channel` is an id or a `#name`. */
export type OnCall = Roster & { channel: string };

export interface Review extends Roster {
  name: string;
  channel: string;
  quorum: number;
  expiresAfterMs: number;
  claimWithinMs: number;
  remindAfterMs: number | null;
  /** After this long, the people of review `to` may answer too. */
  escalate: { to: string; afterMs: number } | null;
}

type Risk = "read" | "write" | "money" | "external" | "destructive";

export interface Tool {
  name: string;
  risk: Risk;
  /** Null where any object passes. */
  args: ReadonlyMap<string, Field> | null;
  exempt: ReadonlyMap<string, readonly Entity[]>;
  /** Facts that the service fetches itself. */
  lookups: readonly Lookup[];
  /** Unlike `args`, open: facts that are not declared pass. */
  facts: ReadonlyMap<string, Field> | null;
  /** Whether it declares any `money`. If not, a plain number with `ask_above` is its amount. */
  takesMoney: boolean;
  summary: Template | null;
  review: string;
  otherwise: Effect | null;
  rules: readonly Rule[];
  limits: readonly Limit[];
}

export type Effect = "allow" | "ask" | "deny";

export interface Rule {
  effect: Effect;
  /** Its `name`, or else its condition. */
  label: string;
  condition: Expression;
  reason: Template;
  review: string;
}

/** A limit as it applies to one tool. */
export interface Limit extends Pick<LimitUse, "name" | "window" | "review" | "field" | "format"> {
  /** Null counts the calls. */
  sum: Expression | null;
  /** Together they name one total. */
  per: readonly Expression[];
  askAbove: bigint | Expression | null;
  denyAbove: bigint | Expression | null;
}

export interface Field {
  type:
    | "string"
    | "integer"
    | "number"
    | "boolean"
    | "enum"
    | "money"
    | "email"
    | "url"
    | "path"
    | "list"
    | "object";
  optional: boolean;
  editable: boolean;
  /** Of an `enum`. */
  values?: readonly (string | number)[];
  /** Of `money`. */
  currency?: string;
  askAbove?: number;
  denyAbove?: number;
  /** Its place in the call, such as `amount_inr`, `items[].qty` or `facts.order.owner`. */
  label: string;
  min?: number;
  max?: number;
  maxLength?: number;
  maxItems?: number;
  pattern?: RE2JS;
  /** Of a `list`. */
  items?: Field;
  /** Of an `object`. */
  fields?: ReadonlyMap<string, Field>;
  /** An `email`'s domains or a `url`'s hosts, in lower case. `*.` stands for any subdomain. */
  hosts?: readonly string[];
  /** Of a `url`. */
  schemes?: readonly string[];
  /** The directories of a `path`. */
  within?: readonly string[];
}

export interface Lookup {
  /** The answer becomes `facts.NAME`. */
  name: string;
  /** Scheme, host and port, which no value can change. */
  origin: string;
  /** The path and query: fixed text, and the values to escape into it. */
  target: readonly (string | Expression)[];
  /** Values may name environment variables. */
  headers: Readonly<Record<string, string>>;
  timeoutMs: number;
  maxBytes: number;
}

export const WEBHOOK_EVENTS = ["review", "expiry", "kill", "budget", "guard", "checkpoint"] as const;

export interface Webhook {
  name: string;
  url: string;
  /** The environment variable that holds its `whsec_` secrets, separated by spaces. */
  secretEnv: string;
  events: readonly (typeof WEBHOOK_EVENTS)[number][];
}

interface AuditSettings {
  checkpointEveryMs: number;
  /** Where checkpoints are posted; on-call's channel unless set. */
  channel: string | null;
  /** Entries older than this may be pruned. Null keeps everything. */
  retentionMs: number | null;
}

export interface ToolCall {
  agent: string;
  tool: string;
  user: string | undefined;
  args: JsonObject;
  facts: JsonObject;
  /** Milliseconds since the epoch. */
  now: number;
  /** The masked twins of the values above. All text in a verdict is written from these. */
  shown: { user: string | undefined; args: JsonObject; facts: JsonObject };
}

/** One cause for asking a person. `rule` is a stable label, such as `amount_inr.ask_above`. */
export type Ask = { review: string; rule: string; reason: string };

export type Verdict =
  | {
      effect: "deny";
      code: "unknown_tool" | "invalid_args" | "rule" | "rule_error" | "limit";
      rule: string;
      reason: string;
      /** The top-level argument at fault, where one is. */
      field?: string;
    }
  | { effect: "allow"; rule: string; reason: string; limits: readonly LimitUse[] }
  | { effect: "ask"; asks: readonly Ask[]; limits: readonly LimitUse[] };

/** What a call would add to one limit. The ledger holds the running totals. */
export interface LimitUse {
  name: string;
  /** The value of `per`, unmasked: hash it before storing. */
  per: string;
  window: "all" | "hour" | "day";
  /** In millionths, as are the thresholds. A counted call is 1,000,000. */
  amount: bigint;
  askAbove: bigint | null;
  denyAbove: bigint | null;
  review: string;
  /** The top-level argument that is summed, where `sum` names just one. */
  field: string | undefined;
  /** Writes an amount in the limit's unit: "₹1,200", "3 calls". */
  format(amount: bigint): string;
}

export type EditedValue = { ok: true; value: Json } | { ok: false; error: string };
