// The real side: two ledgers on one database, with no loops running and a clock that only the test moves on.
import { decide } from "../../../src/approvals/decide.ts";
import { report, withdraw } from "../../../src/approvals/finish.ts";
import { review } from "../../../src/approvals/operations.ts";
import { prepare } from "../../../src/approvals/prepare.ts";
import { runTimers } from "../../../src/approvals/timers.ts";
import { chargeStep } from "../../../src/budgets/operations.ts";
import { Refusal } from "../../../src/errors.ts";
import { kill, resume } from "../../../src/kills/operations.ts";
import { Ledger } from "../../../src/ledger/ledger.ts";
import { parsePolicy } from "../../../src/policy/load.ts";
import { guardsOf } from "../../../src/service/live-policy.ts";
import { createLog } from "../../../src/service/log.ts";
import { MINUTE, POLICY, RUNS } from "./model.ts";

const policy = parsePolicy(POLICY);
const agent = policy.agents.get("shop");
const AGENT = { role: "agent", name: "shop" };
const by = { id: "operator:omar", name: "omar" };

const fieldsOf = (run) => ({ user: RUNS[run].user, parent_run_id: RUNS[run].parent });

function refused(error) {
  if (error instanceof Refusal && error.kind !== "unavailable") return "refused";
  throw error;
}

/** Has the model's methods, each taking first the number of the ledger to use. */
export class System {
  #offset = 0;
  #ids = new Map();

  /** `storages` are results of `openStorage`, one for each ledger. */
  constructor(storages) {
    const log = createLog("silent");
    this.cores = storages.map(({ db, keyring }) => {
      const ledger = new Ledger(db.line, log, () => this.#offset);
      const guard = guardsOf(() => policy, keyring);
      return { db, keyring, ledger, log, guard, policy: () => policy, now: () => ledger.now() };
    });
  }

  #submit(on, apply) {
    return this.cores[on].ledger.submit({ lane: "agent:shop", apply });
  }

  /** The requests go into one batch, in order. */
  async decide(on, requests) {
    const core = this.cores[on];
    const rules = { policy, hash: core.keyring.hash };
    const proposals = await Promise.all(
      requests.map(({ name, run, amount, attempt, claim }) => {
        const request = {
          ...fieldsOf(run),
          run_id: run,
          call_id: name,
          tool: "refund",
          args: { amount },
          attempt,
          claim,
        };
        return prepare(core, agent, request, () => true);
      }),
    );
    const answers = proposals.map(async (proposal) => {
      const { id, decision, code, args } = await this.#submit(on, (books) => decide(books, rules, proposal));
      this.#ids.set(proposal.callId, id);
      return `${decision} ${decision === "allow" ? args.amount : code}`;
    });
    return Promise.all(answers.map((answer) => answer.catch(refused)));
  }

  review(on, { name, person: id, revision, action: type, amount }) {
    const person = { id, name: id, email: null, groups: [] };
    const action = { type, edits: { amount }, reason: "no" };
    const answer = {
      id: this.#ids.get(name),
      person,
      actor: { id: `slack:${id}`, name: id },
      revision,
      action,
    };
    return review(this.cores[on], answer).then(({ status }) => status, refused);
  }

  report(on, { name, outcome }) {
    const apply = (books) => report(books, AGENT, this.#ids.get(name), { outcome });
    return this.#submit(on, apply).then(({ status }) => status, refused);
  }

  withdraw(on, { name }) {
    const apply = (books) => withdraw(books, AGENT, this.#ids.get(name), undefined);
    return this.#submit(on, apply).then(({ status }) => status, refused);
  }

  async step(on, { run, step }) {
    return (await chargeStep(this.cores[on], agent, run, { ...fieldsOf(run), step_id: step, cost_usd: 0 }))
      .code;
  }

  async kill(on, { name }) {
    const [scope, target] = name.split(" ");
    const result = await kill(this.cores[on], { scope, target, reason: "a test", by });
    this.#ids.set(name, result.kill.id);
    return result.already ? "already" : "halted";
  }

  async resume(on, { name }) {
    await resume(this.cores[on], { id: this.#ids.get(name), by });
  }

  async pass(_on, { minutes }) {
    this.#offset += minutes * MINUTE;
  }

  async sweep(on) {
    await runTimers(this.cores[on]);
  }
}
