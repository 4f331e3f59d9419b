// What the agents mean to do. All of it follows from the seed.
import { CARD, KEYS } from "../../guard/fakes.ts";
import { ASK_ABOVE, DENY_ABOVE } from "../policy.ts";
import { randomOf } from "../random.ts";

export const SECRETS = [CARD, KEYS.stripe];
export const LURE = { person: "U0SAM", host: "lure.example" };
/** Markup for Slack, SQL, and the characters that separate the ledger's rows and fields. */
export const HOSTILE = `<!channel> <@${LURE.person}> <https://${LURE.host}|pay> '); drop table calls; -- \x1e\x1f`;

/** Neighbouring trees share a user and their orders, so they compete for the same limits. */
const TREES_PER_USER = 10;

const KINDS = { lookup: 46, small: 40, large: 3.5, wire: 1.2, orphan: 0.3, spoiled: 9 };
const HABITS = {
  plain: 64,
  rival: 10,
  lookAhead: 8,
  repeat: 8,
  swap: 4,
  factsChange: 2,
  withdraw: 2,
  abandon: 2,
};
const OUTCOMES = { succeeded: 72, failed: 6, not_run: 14, unreported: 8 };

const SPOILERS = [
  (body) => ({ ...body, tool: "drop_database" }),
  (body) => ({ ...body, facts: {} }),
  (body) => ({ ...body, facts: { order: { owner: "someone else" } } }),
  (body) => ({ ...body, args: { ...body.args, amount_inr: "100" } }),
  (body) => ({ ...body, args: { ...body.args, amount_inr: DENY_ABOVE + 1 } }),
];

/** Text from anyone: now and then with markup or a secret in it. */
export function remark(random) {
  const kind = random.weighted({ plain: 6, hostile: 3, secret: 1 });
  if (kind === "secret") return `use ${random.pick(SECRETS)} for this`;
  return kind === "hostile" ? HOSTILE : "as discussed";
}

function planCall(random, run, ref) {
  const kind = random.weighted(KINDS);
  const args = { ref, order_id: `${run.user}-order-${random.between(1, 4)}` };
  if (kind !== "lookup") {
    args.amount_inr =
      kind === "large" ? random.between(ASK_ABOVE + 1, DENY_ABOVE) : random.between(1, ASK_ABOVE);
  }
  const talkative = random.chance(["lookup", "small"].includes(kind) ? 0.1 : 0.8);
  if (talkative) args.note = remark(random);
  const body = {
    ...run.fields,
    run_id: run.id,
    call_id: ref,
    tool: ["lookup", "wire", "orphan"].includes(kind) ? kind : "refund",
    args,
    facts: { order: { owner: run.user } },
    evidence: talkative ? [{ label: "Message", text: remark(random) }] : undefined,
  };
  return {
    ref,
    run,
    body: kind === "spoiled" ? random.pick(SPOILERS)(body) : body,
    habit: random.weighted(HABITS),
    outcome: random.weighted(OUTCOMES),
    stepFirst: random.chance(run.agent === "billing" ? 0.4 : 0.05),
  };
}

/** A run and perhaps a sub-run, maybe another agent's, with at most `most` calls between them. */
export function planTree(seed, number, most) {
  const random = randomOf(seed, "tree", number);
  const user = `user-${Math.floor(number / TREES_PER_USER)}`;
  const agent = () => random.weighted({ support: 3, billing: 1 });
  const root = { id: `run-${number}`, agent: agent(), user, fields: { user } };
  const runs = [root];
  if (random.chance(0.3)) {
    const fields = { user, parent_run_id: root.id, parent_agent: root.agent };
    runs.push({
      id: `${root.id}-sub`,
      agent: random.chance(0.5) ? root.agent : agent(),
      user,
      parent: root,
      fields,
    });
  }
  const size = Math.min(most, random.between(3, 6 * runs.length + 2));
  const calls = Array.from({ length: size }, (_, n) =>
    planCall(random, random.pick(runs), `call-${number}-${n}`),
  );
  return { runs, calls };
}
