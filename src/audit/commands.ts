// What the `audit` commands do. All of it goes through the API or reads a file.
import { pipeline } from "node:stream/promises";
import { remote } from "../cli/remote.ts";
import { say } from "../cli/terminal.ts";
import { type Query, withQuery } from "../client/query.ts";
import { resolveEndpoint } from "../client/transport.ts";
import { Refusal } from "../errors.ts";
import type { CheckpointView } from "./checkpoints/token.ts";
import type { Entry, Head } from "./entry.ts";
import { exportInFile, fetchExport, PATIENCE_MS } from "./export/fetch.ts";
import type { Bytes } from "./export/lines.ts";
import { saveExport } from "./export/save.ts";
import { Story } from "./story.ts";
import { Fault } from "./verify/fault.ts";
import { readCheckpoints, readKeys } from "./verify/given.ts";
import { progressBar } from "./verify/progress.ts";
import { type Sound, verifyExport } from "./verify/verify.ts";
import type { Trust } from "./verify/witness.ts";
import { soundLines } from "./verify/wording.ts";

type Page = { entries: Entry[]; next: number | null };

export async function show(run: string, { agent, json }: { agent?: string; json?: boolean }): Promise<void> {
  const story = new Story();
  for (let after: number | null = 0; after !== null; ) {
    const path = withQuery("/v1/audit", { run_id: run.trim(), agent, after, limit: 1000 });
    const page: Page = await remote("GET", path);
    if (after === 0 && page.entries.length === 0) {
      throw new Refusal(
        "not_found",
        `The log has nothing on run ${run}. Check the id; an old run may be in an archive.`,
      );
    }
    if (json) for (const entry of page.entries) console.log(JSON.stringify(entry));
    else say(...page.entries.map((entry) => story.tell(entry)));
    after = page.next;
  }
  const outcomes = story.outcomes();
  if (outcomes.length > 0) say("", "Calls:");
  for (const outcome of outcomes) say(`  ${outcome}`);
}

export async function exportLog({ out, run, ...flags }: Query & { out?: string }): Promise<void> {
  const format = flags.format ?? (out?.toLowerCase().endsWith(".csv") ? "csv" : "jsonl");
  const bytes = fetchExport(resolveEndpoint(), { ...flags, format, run_id: run });
  if (out === undefined || out === "-") {
    return pipeline(bytes, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      // The reader has all that it wants, as `head` does.
      if (error.code !== "EPIPE") throw error;
    });
  }
  await saveExport(bytes, out);
  console.error(`Wrote ${out}`);
}

async function serviceKeys(): Promise<string[]> {
  return (await remote<{ keys: string[] }>("GET", "/v1/audit/keys")).keys;
}

async function withProgress(bytes: Bytes, trust: Trust): Promise<Sound | Fault> {
  const bar = progressBar(process.stderr);
  return verifyExport(bytes, trust, bar.show).finally(bar.clear);
}

export async function verify(
  file: string | undefined,
  flags: { publicKey?: string[]; checkpoint?: string[] },
): Promise<void> {
  const checkpoints = (flags.checkpoint ?? []).flatMap(readCheckpoints);
  const keys = flags.publicKey?.flatMap(readKeys) ?? (file === undefined ? await serviceKeys() : []);
  const trust = { keys, checkpoints };
  const result = await withProgress(
    file === undefined ? fetchExport(resolveEndpoint()) : exportInFile(file),
    trust,
  );
  if (result instanceof Fault) process.exitCode = 1;
  say(...(result instanceof Fault ? [`FAILED: ${result.message}`] : soundLines(result, trust)));
}

export async function checkpoint(): Promise<void> {
  say((await remote<CheckpointView>("POST", "/v1/audit/checkpoints")).checkpoint);
}

export async function printKeys(): Promise<void> {
  say(...(await serviceKeys()));
}

export async function prune({ out, dryRun }: { out?: string; dryRun?: boolean }): Promise<void> {
  const { through } = await remote<{ through: Head | null }>("GET", "/v1/audit/prune");
  if (!through)
    return say("Nothing to prune: no checkpoint is both older than audit.retention and no longer needed.");
  if (dryRun) return say(`Would archive and remove the entries up to ${through.seq}.`);

  const archive = out ?? `audit-through-${through.seq}.jsonl`;
  await saveExport(fetchExport(resolveEndpoint(), { through: through.seq }), archive);
  // The file is read back, and the service is told the hash found there: only what was really kept can go.
  const result = await withProgress(exportInFile(archive), { keys: await serviceKeys(), checkpoints: [] });
  if (result instanceof Fault) {
    throw new Refusal("conflict", `Nothing was pruned, since ${archive} does not verify. ${result.message}`);
  }
  const body = { through: { seq: result.closing.seq, hash: result.closing.hash } };
  const { removed } = await remote<{ removed: number }>("POST", "/v1/audit/prune", {
    body,
    timeoutMs: PATIENCE_MS,
  });
  say(`Archived the entries up to ${through.seq} in ${archive}, and removed ${removed} from the database.`);
}
