// The operators' side of the wire.
import { z } from "zod";
import { decisionRecord, id, jsonObject, killScope } from "./contract.ts";
import { LIMITS } from "./limits.ts";

const reason = z.string().trim().min(1).max(LIMITS.reasonLength);

export const reviewRequest = z.strictObject({
  action: z.enum(["approve", "edit", "reject"]),
  args: jsonObject.optional().describe("With `edit`: the new values of editable arguments; null removes one"),
  typed: z
    .record(z.string(), z.string())
    .optional()
    .describe('With `edit`: new values as a person types them, such as "1,000"'),
  reason: z.string().max(LIMITS.reasonLength).optional().describe("Required with `reject`"),
  revision: z
    .int()
    .min(0)
    .optional()
    .describe("The revision that was seen; 0, the unedited request, by default"),
});
export type ReviewRequest = z.infer<typeof reviewRequest>;

export const decisionsQuery = z.strictObject({
  status: z
    .enum(["pending", "claimed"])
    .default("pending")
    .describe("`claimed` lists calls that never reported"),
  agent: id.optional(),
  after: id.optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export const decisionsPage = z.object({ decisions: z.array(decisionRecord), next: z.string().nullable() });
export type DecisionsPage = z.infer<typeof decisionsPage>;

export const killRequest = z.strictObject({
  scope: killScope,
  target: id.optional(),
  agent: id.optional().describe("With `run`: only this agent's run of that id"),
  reason,
  must_match: z
    .boolean()
    .optional()
    .describe(
      "Refuse a target that matches nothing. By default true for an agent or a tool, false for a run or a user",
    ),
});
export type KillRequest = z.infer<typeof killRequest>;

export const killRecord = z.object({
  id: z.string(),
  scope: killScope,
  target: z.string().optional(),
  agent: z.string().optional(),
  reason: z.string(),
  by: z.string(),
  at: z.string(),
  active: z.boolean(),
  cancelled: z.number().describe("How many requests it has cancelled so far"),
});
export type KillRecord = z.infer<typeof killRecord>;

export const killAnswer = killRecord.extend({
  already: z.boolean().describe("The target was halted before; this is that kill"),
  matched: z.boolean(),
  warning: z.string().optional(),
  unreported: z.array(decisionRecord).describe("The latest claimed calls in scope that have no result"),
});
export type KillAnswer = z.infer<typeof killAnswer>;

const whole = z.int().positive();

export const grantRequest = z.strictObject({
  agent: id,
  run_id: id.optional().describe("A root run's budget"),
  user: id.optional().describe("A user's budget for today. With neither, the agent's"),
  amounts: z
    .strictObject({
      steps: whole,
      usd: z.number().positive().max(1e9),
      tokens: whole,
      calls: whole,
      seconds: whole,
    })
    .partial()
    .optional()
    .describe("By default the policy's allowance over again"),
});
export type GrantRequest = z.infer<typeof grantRequest>;

export const grantAnswer = z.object({
  granted: z.record(z.string(), z.number()).describe("All grants so far"),
});
export type GrantAnswer = z.infer<typeof grantAnswer>;
