// Logs and exports built by hand, for tests that need no service to write them.
import canonicalize from "canonicalize";
import { sql } from "drizzle-orm";
import { publicKeyOf, signCheckpoint } from "../../src/audit/checkpoints/token.ts";
import { GENESIS, link } from "../../src/audit/entry.ts";
import { entryLine, FORMAT, noteLine } from "../../src/audit/export/format.ts";
import { signingKeyOf } from "../../src/secrets/keyring.ts";

const AT = Date.parse("2027-01-04T12:00:00Z");
export const serviceKey = signingKeyOf("s".repeat(32));
export const otherKey = signingKeyOf("o".repeat(32));
export const pinned = { keys: [publicKeyOf(serviceKey)], checkpoints: [] };

export function chainOf(entries, from = GENESIS) {
  let { seq, hash } = from;
  return entries.map((entry) => {
    seq += 1;
    const text = canonicalize({ at: new Date(AT).toISOString(), ...entry, seq, replica: "r" });
    hash = link(hash, text);
    return { seq, runNo: entry.run_no ?? null, hash, text };
  });
}

/** Straight into the table, past the ledger. */
export function insertChain(orm, chain) {
  return orm.execute(
    sql`insert into audit_entries (seq, run_no, notable, hash, entry)
        select seq, "runNo", false, hash, text
        from json_to_recordset(${JSON.stringify(chain)}::text::json) as rows (seq bigint, "runNo" bigint, hash text, text text)`,
  );
}

/** Some belong to a run and some do not, and all hold text that imitates the members which the verifier reads. */
export function sampleEntries(count, note = "₹ नोट") {
  return Array.from({ length: count }, (_, n) => ({
    type: "refusal",
    actor: "agent:support",
    ...(n % 3 > 0 && { run_id: 'r,"run_no":9', run_no: 1, user: ',"seq":1' }),
    data: { attempted: note, code: `c${n}`, run_no: 5, seq: 77 },
  }));
}

export const sign = (head, key = serviceKey, kind = "checkpoint") => signCheckpoint(key, kind, head, AT);

/** The lines of a whole export. Line N holds the Nth entry, unless there is an `opening`. */
export function exportOf(chain, { key = serviceKey, opening, filter } = {}) {
  const head = chain.at(-1) ?? GENESIS;
  const after = (chain[0]?.seq ?? 1) - 1;
  return [
    noteLine({ format: FORMAT, exported_at: "", after, through: head.seq, filter }),
    ...(opening ? [noteLine({ checkpoint: opening.token })] : []),
    ...chain.map(entryLine),
    noteLine({ end: { entries: chain.length, checkpoint: sign(head, key).token } }),
  ];
}

export const bytesOf = (lines) => [Buffer.from(lines.join(""))];
