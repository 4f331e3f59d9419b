/** Faults made on purpose in a run's private build. `fails` names the check that has to notice. */
export const BREAKS = {
  1: {
    fails: "1",
    what: "a rule that errors allows the call",
    patches: [
      {
        file: "src/approvals/judge.ts",
        find: "const verdict = evaluate(policy, call);",
        put: '$& if (verdict.code === "rule_error") return { effect: "allow", reason: "", rule: "", holds: [] };',
      },
    ],
  },
  2: {
    fails: "2",
    what: "a batch built from the cache is answered when it is sent, not when it has committed",
    patches: [
      {
        file: "src/ledger/writer.ts",
        find: /return (this\.#send\(draft, outcomes, .*\));/,
        put: "$1.catch(() => {}); return Promise.resolve({ outcomes, notable: true });",
      },
    ],
  },
  3: {
    fails: "3",
    what: "any repeat counts as a retry of the request that won the claim",
    patches: [{ file: "src/approvals/decide.ts", find: "attempt === proposal.attempt", put: "true" }],
  },
  4: {
    fails: "4",
    what: "a replica trusts the kills in its cache after another has written",
    patches: [staleCache('table === "kills" || key.startsWith("kills")')],
  },
  5: {
    fails: "5",
    what: "a replica trusts the limits' totals in its cache after another has written",
    patches: [staleCache('table === "counters" && !key.startsWith("kills")')],
  },
  6: {
    fails: "6",
    what: "a card is not redrawn when its request expires",
    patches: [{ file: "src/slack/outbox/plan.ts", find: /expiry: PRIORITY\.\w+,/, put: "" }],
  },
  7: {
    fails: "7",
    what: "arguments are stored unmasked",
    patches: [
      { file: "src/approvals/propose.ts", find: "args: inspection.masked,", put: "args: proposal.args," },
    ],
  },
  markup: {
    fails: "7",
    what: "an argument goes into a card's notification unescaped",
    patches: [
      {
        file: "src/slack/card/card.ts",
        find: /function notification\(.*\s+return /,
        put: "$& call.args.note + ",
      },
    ],
  },
  stall: {
    fails: "stall",
    what: "nothing ends the transaction of a frozen replica",
    patches: [
      { file: "src/db/postgres.ts", find: /(idle_in_transaction_session_timeout = )'\w+'/, put: "$1'60s'" },
      { file: "migrations/0001_ledger.sql", find: /interval '[\d.]+ seconds'/, put: "interval '60 seconds'" },
    ],
  },
};

function staleCache(condition) {
  return {
    file: "src/ledger/draft.ts",
    find: "cached?.epoch !== this.epoch",
    put: `$& && !(cached && (${condition}))`,
  };
}

export function patched(text, { file, find, put }) {
  const result = text.replace(find, put);
  if (result === text) throw new Error(`The patch does not apply: ${file} has no ${find}`);
  return result;
}
