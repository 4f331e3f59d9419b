// What the ledger's commands should do, in a few maps: no batches, no cache, no database.
export const MINUTE = 60_000;

export const POLICY = `
claim_within: 2h
agents:
  shop: { tools: [refund], budget: { run: { steps: 2 } } }
reviews:
  default: { channel: C0APPROVALS, users: [U0MEERA, U0KIRAN], quorum: 2, expires_after: 1h }
tools:
  refund:
    risk: money
    args: { amount: { type: money, currency: INR, ask_above: 500, deny_above: 900, editable: true } }
limits:
  - { name: refunds per user, tools: [refund], sum: args.amount, per: user, deny_above: 2000 }
`;

export const RUNS = { root: { user: "asha" }, sub: { user: "asha", parent: "root" }, other: { user: "ben" } };

const HOLDING = ["pending", "approved", "claimed", "succeeded", "failed"];
const isOpen = ({ status }) => status === "pending" || status === "approved";
const treeOf = (run) => RUNS[run].parent ?? run;

export class Model {
  now = 0;
  calls = new Map();
  kills = new Set();
  steps = new Map();

  held(user) {
    const holding = [...this.calls.values()].filter(
      ({ run, status }) => RUNS[run].user === user && HOLDING.includes(status),
    );
    return holding.reduce((sum, { amount }) => sum + amount, 0);
  }

  #killed(run, tool) {
    const scopes = [
      "all",
      "agent shop",
      `user ${RUNS[run].user}`,
      `run ${run}`,
      `run ${treeOf(run)}`,
      `tool ${tool}`,
    ];
    return scopes.some((scope) => this.kills.has(scope));
  }

  #spent(run) {
    return [...this.steps.values()].filter(({ tree }) => tree === treeOf(run)).length > 2;
  }

  #objection(run, amount, heldBefore = 0) {
    if (amount > 900) return "rule";
    return this.held(RUNS[run].user) - heldBefore + amount > 2000 ? "limit" : undefined;
  }

  #settle(call) {
    if (!isOpen(call)) return;
    if (this.now >= call.deadline) Object.assign(call, { status: "expired", code: "expired" });
    else if (this.#killed(call.run, "refund")) Object.assign(call, { status: "cancelled", code: "killed" });
  }

  #propose(run, amount) {
    const call = { run, proposed: amount, amount, revision: 0, votes: new Set() };
    const rejected = [...this.calls.values()].some(
      (old) => old.status === "rejected" && old.run === run && old.proposed === amount,
    );
    const code =
      (this.#killed(run, "refund") && "killed") ||
      (this.#spent(run) && "budget") ||
      (rejected && "rejected") ||
      this.#objection(run, amount);
    if (code) return { ...call, status: "denied", code };
    if (amount > 500)
      return { ...call, status: "pending", code: "needs_review", deadline: this.now + 60 * MINUTE };
    return { ...call, status: "approved", code: "allowed", deadline: this.now + 120 * MINUTE };
  }

  decide({ name, run, amount, attempt, claim }) {
    if (!this.calls.has(name)) this.calls.set(name, this.#propose(run, amount));
    const call = this.calls.get(name);
    if (call.proposed !== amount) return "refused";
    const allow = `allow ${call.amount}`;
    if (call.claim) {
      if (this.#killed(run, "refund")) return "deny killed";
      const retry = claim && call.claim.attempt === attempt && this.now < call.claim.at + 2 * MINUTE;
      return retry && call.status === "claimed" ? allow : "deny already_claimed";
    }
    this.#settle(call);
    if (call.status === "approved" && claim) {
      if (this.#spent(run)) Object.assign(call, { status: "denied", code: "budget" });
      else Object.assign(call, { status: "claimed", claim: { attempt, at: this.now } });
    }
    if (call.claim) return allow;
    return `${isOpen(call) ? "ask" : "deny"} ${call.code}`;
  }

  review({ name, person, revision, action, amount }) {
    const call = this.calls.get(name);
    this.#settle(call);
    if (person === "U0SAM" || call.status !== "pending" || revision !== call.revision) return "refused";
    if (action === "reject") return Object.assign(call, { status: "rejected", code: "rejected" }).status;
    if (action === "edit" && amount !== call.amount) {
      if (this.#objection(call.run, amount, call.amount)) return "refused";
      Object.assign(call, { amount, revision: revision + 1, votes: new Set() });
    }
    if (call.votes.has(person)) return "refused";
    if (call.votes.add(person).size === 2) {
      Object.assign(call, { status: "approved", code: "approved", deadline: this.now + 120 * MINUTE });
    }
    return call.status;
  }

  report({ name, outcome }) {
    const call = this.calls.get(name);
    if (call.status === "claimed") call.status = outcome;
    return call.status === outcome ? outcome : "refused";
  }

  withdraw({ name }) {
    const call = this.calls.get(name);
    this.#settle(call);
    if (isOpen(call)) Object.assign(call, { status: "cancelled", code: "cancelled" });
    return call.claim ? "refused" : call.status;
  }

  step({ run, step }) {
    const name = `${run} ${step}`;
    if (!this.steps.has(name)) {
      const charged = { tree: treeOf(run) };
      this.steps.set(name, charged);
      charged.code = (this.#killed(run) && "killed") || (this.#spent(run) ? "budget" : "allowed");
    }
    return this.#killed(run) ? "killed" : this.steps.get(name).code;
  }

  kill({ name }) {
    const already = this.kills.has(name);
    this.kills.add(name);
    for (const call of this.calls.values()) if (this.#killed(call.run, "refund")) this.#settle(call);
    return already ? "already" : "halted";
  }

  resume({ name }) {
    this.kills.delete(name);
  }

  pass({ minutes }) {
    this.now += minutes * MINUTE;
  }

  sweep() {
    for (const call of this.calls.values()) this.#settle(call);
  }
}
