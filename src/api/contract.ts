// The agents' side of the wire. The client imports types from here and no values.
import { z } from "zod";
import type { JsonObject } from "../json/value.ts";
import { LIMITS } from "./limits.ts";

export const id = z
  .string()
  .min(1)
  .max(LIMITS.idLength)
  .regex(/^\P{Cc}*$/u, "must not hold control characters");

/** Bodies come from `parseJson`, so any object is JSON. Checked, not copied: this is the hot path. */
export const jsonObject = z
  .unknown()
  .refine(
    (value) => typeof value === "object" && value !== null && !Array.isArray(value),
    "must be an object",
  )
  .meta({ type: "object", additionalProperties: true }) as z.ZodType<JsonObject, JsonObject>;

const runFields = { user: id.optional(), parent_run_id: id.optional(), parent_agent: id.optional() };

export const evidence = z.strictObject({
  label: z.string().max(200),
  text: z.string().max(LIMITS.evidenceLength),
});
export type Evidence = z.infer<typeof evidence>;

export const decisionRequest = z.strictObject({
  run_id: id,
  call_id: id,
  ...runFields,
  tool: id,
  args: jsonObject,
  facts: jsonObject.optional(),
  evidence: z.array(evidence).max(LIMITS.evidenceItems).optional(),
  attempt: id.optional(),
  claim: z.boolean().optional(),
  metadata: jsonObject
    .refine(
      (value) => Buffer.byteLength(JSON.stringify(value)) <= LIMITS.metadataBytes,
      `must be at most ${LIMITS.metadataBytes} bytes of JSON`,
    )
    .optional(),
});
export type DecisionRequest = z.infer<typeof decisionRequest>;

export const status = z.enum([
  "pending",
  "approved",
  "claimed",
  "succeeded",
  "failed",
  "not_run",
  "denied",
  "rejected",
  "expired",
  "cancelled",
]);
export type Status = z.infer<typeof status>;

export const code = z.enum([
  "allowed",
  "approved",
  "needs_review",
  "unknown_tool",
  "invalid_args",
  "rule",
  "rule_error",
  "guard",
  "limit",
  "budget",
  "killed",
  "rejected",
  "expired",
  "cancelled",
  "already_claimed",
  "too_many_pending",
]);
export type Code = z.infer<typeof code>;

export const finding = z.object({
  tool_call_id: z.string(),
  tool: z.string(),
  type: z.enum(["denied_tool", "pii", "injection"]),
  field: z.string(),
  detail: z.string(),
  value_hash: z.string(),
  preview: z.string().optional(),
});

const effect = z.enum(["allow", "ask", "deny"]);
const observed = z.object({ decision: effect, code, reason: z.string() });

export const decisionAnswer = z.object({
  id: z.string().describe("Use it as the idempotency key of whatever the tool does"),
  decision: effect,
  status,
  code,
  reason: z.string(),
  args: jsonObject.optional().describe("With `allow`: the arguments to run"),
  edited: z.boolean().optional(),
  ready: z.boolean().optional().describe("With `claim: false`: the call could be claimed now"),
  expires_at: z.string().optional(),
  halted: z.boolean().optional().describe("The whole run is stopped, not only this call"),
  findings: z.array(finding).optional(),
  observed: observed.optional().describe("In `mode: observe`: what enforcing would have answered"),
});
export type DecisionAnswer = z.infer<typeof decisionAnswer>;

export const resultRequest = z.strictObject({
  outcome: z.enum(["succeeded", "failed", "not_run"]),
  summary: z.string().max(LIMITS.evidenceLength).optional(),
});
export type ResultRequest = z.infer<typeof resultRequest>;

export const cancelRequest = z.strictObject({ reason: z.string().max(LIMITS.reasonLength).optional() });

/** A stored call, with secrets masked. */
export const decisionRecord = z.object({
  id: z.string(),
  agent: z.string(),
  run_id: z.string(),
  call_id: z.string(),
  user: z.string().optional(),
  tool: z.string(),
  summary: z.string().optional(),
  status,
  code,
  reason: z.string(),
  args: jsonObject.describe("With the edits applied"),
  original_args: jsonObject,
  edited: z.boolean(),
  revision: z.number(),
  facts: jsonObject.optional(),
  evidence: z.array(evidence).optional(),
  metadata: jsonObject.optional(),
  findings: z.array(finding).optional(),
  reviews: z.array(z.string()),
  votes: z.array(z.object({ user: z.string(), name: z.string(), at: z.string() })),
  result: z.object({ outcome: resultRequest.shape.outcome, summary: z.string().optional() }).optional(),
  observed: observed.optional(),
  policy: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
  expires_at: z.string().optional(),
});
export type DecisionRecord = z.infer<typeof decisionRecord>;

const tokens = z.int().min(0).max(1e12);

/** Either `model` with both counts, or `cost_usd` (counts optional). */
export const stepRequest = z.strictObject({
  step_id: id,
  ...runFields,
  model: id.optional(),
  input_tokens: tokens.optional(),
  output_tokens: tokens.optional(),
  cost_usd: z.number().min(0).max(1e9).optional(),
});
export type StepRequest = z.infer<typeof stepRequest>;

export const stepAnswer = z.object({
  decision: z.enum(["allow", "deny"]),
  code: z.enum(["allowed", "budget", "killed"]),
  reason: z.string(),
  steps: z.number(),
  spent_usd: z.number(),
  user_message: z.string().optional().describe("With `budget`: a sentence that the agent can give its user"),
  observed: observed.optional(),
});
export type StepAnswer = z.infer<typeof stepAnswer>;

export const halt = z.object({ code: z.enum(["killed", "budget"]), reason: z.string() });
export type Halt = z.infer<typeof halt>;

/** `POST /v1/runs` makes runs known, so that events can name them, and says which are halted. */
export const runsRequest = z.strictObject({
  runs: z.array(z.strictObject({ run_id: id, ...runFields })).max(LIMITS.watchedRuns),
});
export type RunsRequest = z.infer<typeof runsRequest>;

export const runsAnswer = z.object({
  runs: z.array(
    z.object({
      run_id: z.string(),
      halted: halt.nullable(),
      error: z.string().optional().describe("The run's user or parent conflicts with what is stored"),
    }),
  ),
});
export type RunsAnswer = z.infer<typeof runsAnswer>;

/** `GET /v1/agent`: what the key's agent may use. */
export const agentAnswer = z.object({
  name: z.string(),
  mode: z.enum(["enforce", "observe"]),
  tools: z.array(z.string()),
});
export type AgentAnswer = z.infer<typeof agentAnswer>;

export const killScope = z.enum(["run", "agent", "user", "tool", "all"]);
export type KillScope = z.infer<typeof killScope>;

/** Which of the listening agent's runs an event stops. Operators do not get this member. */
const runs = z.union([z.literal("all"), z.array(z.string())]).optional();
const killFields = { id: z.string(), scope: killScope, target: z.string().optional(), reason: z.string() };

/**
 * The `data` of `GET /v1/events`; `type` is also the event's name. A stream opens with `ready`, whose id
 * is the cursor, and carries a comment line every five seconds.
 */
export const streamEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("kill"), ...killFields, runs }),
  z.object({ type: z.literal("resume"), ...killFields }),
  z.object({ type: z.literal("budget"), agent: z.string(), reason: z.string(), runs }),
  z.object({
    type: z.literal("review"),
    id: z.string(),
    agent: z.string(),
    run_id: z.string(),
    call_id: z.string(),
    status,
    reason: z.string(),
  }),
]);
export type StreamEvent = z.infer<typeof streamEvent>;

/** RFC 9457. `type` is `urn:countersign:` and an `ErrorKind`, or `internal`. */
export const problem = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
});
export type Problem = z.infer<typeof problem>;
