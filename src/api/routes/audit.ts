import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { z } from "zod";
import { checkpointNow } from "../../audit/checkpoints/start.ts";
import { ownKeys } from "../../audit/checkpoints/store.ts";
import { checkpointView } from "../../audit/checkpoints/token.ts";
import { openExport } from "../../audit/export/export.ts";
import { parseInstant } from "../../audit/period.ts";
import { prunable, prune } from "../../audit/prune.ts";
import { listEntries } from "../../audit/queries.ts";
import { Refusal } from "../../errors.ts";
import type { Core } from "../../service/core.ts";
import type { Api } from "../api.ts";
import { actorOf } from "../authenticate.ts";
import { id } from "../contract.ts";

const config = { roles: ["operator" as const] };
const seq = z.coerce.number().int().min(0);
const head = z.object({ seq: z.int().min(0), hash: z.string().regex(/^[0-9a-f]{64}$/) });
const instant = z
  .string()
  .max(64)
  .optional()
  .describe("Such as `30d`, `2026-03-01` or `2026-03-01T09:30:00Z`");

const pageQuery = z.strictObject({
  run_id: id.optional(),
  agent: id.optional().describe("With `run_id`: only this agent's run of that id"),
  after: seq.default(0),
  limit: seq.min(1).max(1000).default(100),
});

const page = z.object({
  entries: z.array(
    z.looseObject({
      seq: z.number(),
      at: z.string(),
      type: z.string(),
      actor: z.string(),
      run_id: z.string().optional(),
      hash: z.string(),
    }),
  ),
  next: z.number().nullable().describe("The `after` of the next page; null on the last"),
});

const exportQuery = z.strictObject({
  format: z.enum(["jsonl", "csv"]).default("jsonl"),
  since: instant,
  until: instant,
  agent: id.optional(),
  user: id.optional(),
  tool: id.optional(),
  run_id: id.optional(),
  through: seq.optional().describe("The last entry to export"),
});

const MEDIA_TYPES = { jsonl: "application/x-ndjson", csv: "text/csv; charset=utf-8" };

export function auditRoutes(app: Api, core: Core): void {
  // A reader that has stalled would otherwise hold up a shutdown for as long as it likes.
  const exporting = new Set<ServerResponse>();
  app.addHook("preClose", async () => {
    for (const response of exporting) response.destroy();
  });

  app.get(
    "/v1/audit",
    {
      config,
      schema: { summary: "A page of the audit log", querystring: pageQuery, response: { 200: page } },
    },
    async ({ query: { run_id: runId, agent, after, limit } }) => {
      if (agent && !runId)
        throw new Refusal("invalid", "agent goes with run_id. To filter by agent, use /v1/audit/export.");
      const found = await listEntries(core.db.orm, { runId, agent, after, limit: limit + 1 });
      const entries = found.slice(0, limit).map((entry) => ({ ...entry }));
      return { entries, next: found.length > limit ? (entries.at(-1)?.seq ?? null) : null };
    },
  );

  app.get(
    "/v1/audit/export",
    {
      config,
      exposeHeadRoute: false,
      schema: { summary: "The audit log as JSON Lines or CSV", querystring: exportQuery },
    },
    async ({ query: { format, through, ...wanted } }, reply) => {
      const since = parseInstant("since", wanted.since, core.now());
      const until = parseInstant("until", wanted.until, core.now());
      if (since && until && since >= until)
        throw new Refusal("invalid", "since must be before until, which is not included");
      const text = await openExport(core, { format, through, filter: { ...wanted, since, until } });
      exporting.add(reply.raw.once("close", () => exporting.delete(reply.raw)));
      const body = Readable.from(text, { highWaterMark: 2 });
      body.on("error", (err) => core.log.warn({ err }, "an audit export broke off"));
      // A failure halfway destroys the connection, so that no client takes the answer for a whole one.
      return reply.type(MEDIA_TYPES[format]).send(body);
    },
  );

  const keys = z.object({
    keys: z.array(z.string()).describe("Ed25519 in hex: the current key, then earlier ones"),
  });
  app.get(
    "/v1/audit/keys",
    { config, schema: { summary: "The public keys that sign checkpoints", response: { 200: keys } } },
    async () => ({ keys: await ownKeys(core.db.orm, core.keyring) }),
  );

  const checkpoint = head.extend({ at: z.string(), public_key: z.string(), checkpoint: z.string() });
  app.post(
    "/v1/audit/checkpoints",
    { config, schema: { summary: "Sign and publish a checkpoint now", response: { 200: checkpoint } } },
    async () => checkpointView(await checkpointNow(core)),
  );

  const plan = z.object({ through: head.nullable() });
  app.get(
    "/v1/audit/prune",
    { config, schema: { summary: "How far the log may be pruned", response: { 200: plan } } },
    async () => ({ through: (await prunable(core)) ?? null }),
  );

  const pruning = {
    body: z.strictObject({ through: head }),
    response: { 200: z.object({ removed: z.number() }) },
  };
  app.post(
    "/v1/audit/prune",
    { config, schema: { summary: "Remove old entries, once they are exported", ...pruning } },
    async ({ body, principal }) => ({ removed: await prune(core, body.through, actorOf(principal)) }),
  );
}
