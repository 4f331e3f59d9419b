import { BUDGET, REFUNDS_PER_USER, RUPEES_PER_ORDER } from "../policy.ts";
import { grouped } from "./evidence.ts";

const HOLDING = ["pending", "approved", "claimed", "succeeded", "failed"];

/** Keeps both limits' totals. `hold` sets what a refund counts for, and returns the limits that it passes. */
function tally() {
  const totals = new Map();
  const held = new Map();
  function hold({ ref, run, body }, rupees) {
    const before = held.get(ref) ?? 0;
    held.set(ref, rupees);
    const count = Math.sign(rupees) - Math.sign(before);
    const limits = [
      { name: body.args.order_id, change: rupees - before, most: RUPEES_PER_ORDER },
      { name: run.user, change: count, most: REFUNDS_PER_USER },
    ];
    return limits.filter(({ name, change, most }) => {
      const total = totals.get(name) ?? { sum: 0, count: 0 };
      totals.set(name, { sum: total.sum + change, count: total.count + count });
      return change > 0 && total.sum + change > most;
    });
  }
  return { totals, hold };
}

/** Money that agents were told to pay, and never said that they had not. */
function* checkPaid({ history, allows }) {
  const { hold } = tally();
  const notRun = new Set(
    history.results.filter(({ body }) => body.outcome === "not_run").map(({ call }) => call),
  );
  for (const { call, answer } of allows) {
    if (call.body.tool !== "refund" || notRun.has(call)) continue;
    for (const { name } of hold(call, answer.args.amount_inr))
      yield `paying ${call.ref} passes the limit of ${name}`;
  }
}

/** The totals at every entry, and at the end against the stored ones: a hold released twice shows there. */
function* checkHolds({ history, entries, counters }) {
  const { totals, hold } = tally();
  const amounts = new Map();
  for (const { seq, data } of entries) {
    const call = history.calls.get(data.call_id);
    if (call?.body.tool !== "refund") continue;
    amounts.set(call, (data.edits ?? data.args)?.amount_inr ?? amounts.get(call));
    const passed = hold(call, HOLDING.includes(data.status) ? amounts.get(call) : 0);
    for (const { name } of passed) yield `entry ${seq} holds more than the limit of ${name}`;
  }
  // Stored totals are filed under keyed hashes, so the two sides are compared as collections.
  const written = ({ sum, count }) => `${sum} from ${count} calls`;
  const stored = grouped(
    counters.map(({ total, count }) => ({ sum: Number(total) / 1e6, count })),
    written,
  );
  const expected = grouped(totals.values(), written);
  for (const total of new Set([...stored.keys(), ...expected.keys()])) {
    const [found, due] = [stored, expected].map((side) => side.get(total)?.length ?? 0);
    if (found !== due && total !== "0 from 0 calls")
      yield `${found} stored totals are ${total}; the log makes it ${due}`;
  }
}

const treeOf = (run) => `${run.agent} ${(run.parent?.agent === run.agent ? run.parent : run).id}`;

function* checkBudgets({ history, entries, meters }) {
  const exchanges = [...history.decisions, ...history.steps].sort((a, b) => a.sent - b.sent);
  const trees = grouped(exchanges, ({ call, run }) => treeOf(call?.run ?? run));
  for (const [tree, own] of trees) {
    if (!tree.startsWith("billing")) continue;
    const stoppedAt = Math.min(...own.filter(({ answer }) => answer?.code === "budget").map(({ at }) => at));
    for (const [measure, id] of [
      ["calls", "call_id"],
      ["steps", "step_id"],
    ]) {
      const tries = grouped(
        own.filter(({ body }) => body[id]),
        ({ body }) => body[id],
      );
      const allowed = [...tries.values()].filter((all) =>
        all.some(({ answer }) => answer?.decision === "allow"),
      );
      if (allowed.length > BUDGET[measure]) yield `${tree} was allowed ${allowed.length} ${measure}`;
      if (allowed.some(([first]) => first.sent > stoppedAt))
        yield `${tree} was allowed new ${measure} after its budget was spent`;
    }
  }

  const runs = new Map(history.steps.map(({ body, run }) => [body.step_id, run]));
  const charged = grouped(
    entries.filter(({ type }) => type === "step"),
    ({ data }) => data.step_id,
  );
  for (const { status, body } of history.steps) {
    const times = charged.get(body.step_id)?.length ?? 0;
    if (times > 1 || (status === 200 && times === 0)) yield `step ${body.step_id} was charged ${times} times`;
  }
  const metered = new Map(
    meters.map(({ agent, subject, used }) => [`${agent} ${subject}`, Number(used.steps ?? 0)]),
  );
  for (const [tree, steps] of grouped(charged.keys(), (step) => treeOf(runs.get(step)))) {
    if (metered.get(tree) !== steps.length)
      yield `${tree} took ${steps.length} steps, and its meter says ${metered.get(tree)}`;
  }
}

/** Promise 5. */
export function* checkLimits(evidence) {
  yield* checkPaid(evidence);
  yield* checkHolds(evidence);
  yield* checkBudgets(evidence);
}
