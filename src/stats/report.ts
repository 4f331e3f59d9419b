import { z } from "zod";

const rate = z.number().nullable().describe("Among those answered or expired; null if there are none");
const seconds = z.number().nullable();

const figures = z.object({
  asked: z.number().describe("Requests that people were asked about"),
  pending: z.number(),
  approved: z.number().describe("Approved unchanged"),
  edited: z.number().describe("Approved after an edit"),
  rejected: z.number(),
  expired: z.number().describe("Expired without an answer"),
  cancelled: z.number().describe("Withdrawn, halted or denied before an answer"),
  approval_rate: rate,
  edit_rate: rate,
  rejection_rate: rate,
  expiry_rate: rate,
  median_seconds: seconds,
  p95_seconds: seconds,
});
export type Figures = z.infer<typeof figures>;

const ruleFigures = figures.extend({ tool: z.string(), rule: z.string(), review: z.string() });
export type RuleFigures = z.infer<typeof ruleFigures>;

const volume = z.object({
  tool: z.string(),
  allowed: z.number().describe("Allowed without asking anyone"),
  denied: z.number().describe("Denied without asking anyone"),
});
export type Volume = z.infer<typeof volume>;

const advice = z.object({
  kind: z.enum(["raise_threshold", "always_approved", "often_rejected", "often_edited", "often_expired"]),
  tool: z.string(),
  review: z.string(),
  rule: z.string().optional(),
  sample: z.number().describe("How many requests it rests on"),
  text: z.string(),
  ask_above: z.number().optional().describe("With `raise_threshold`: the suggested value"),
});
export type Advice = z.infer<typeof advice>;

export const report = z.object({
  since: z.string(),
  until: z.string(),
  truncated: z.boolean().describe("The period held too many requests, so `since` is later than asked for"),
  tools: z.array(figures.extend({ ...volume.shape, calls: z.number() })),
  rules: z.array(ruleFigures),
  advice: z.array(advice),
});
export type Report = z.infer<typeof report>;
