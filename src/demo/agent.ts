// A support agent on the real client. A script stands in for its model, and its tools only say what they did.
import { setTimeout as sleep } from "node:timers/promises";
import type { RunsAnswer } from "../api/contract.ts";
import { type Countersign, type Evidence, type Execution, type Run, RunHalted } from "../client/index.ts";
import { type Endpoint, request } from "../client/transport.ts";

const TRACKING_MS = 300_000;
const GRANT_POLL_MS = 1000;
const GRANT_POLLS = 600;

type Args = Record<string, string | number>;
type Context = { facts?: Record<string, unknown>; evidence?: Evidence[] };

const rupees = (amount: unknown): string => `₹${Number(amount).toLocaleString("en-IN")}`;

const TOOLS: Record<string, (args: Args, execution: Execution) => string | Promise<string>> = {
  get_order: (args) => `Read order ${args.order_id}`,
  track_parcel: (args, { signal }) => sleep(TRACKING_MS, `Found the parcel of ${args.order_id}`, { signal }),
  refund_order: (args) => `Refunded ${rupees(args.amount_inr)} for order ${args.order_id}`,
  send_voucher: (args) => `Sent a voucher for ${rupees(args.amount_inr)}`,
  send_email: (args) => `Emailed ${args.to}`,
  delete_account: (args) => `Deleted the account of ${args.account}`,
};

export interface SupportAgent {
  client: Countersign;
  endpoint: Endpoint;
  print(line: string): void;
  /** Fires when the demo ends. */
  signal: AbortSignal;
}

/** One customer's conversation, which is one run. */
export class Conversation {
  #run: Run;
  #calls = 0;

  constructor(
    private readonly agent: SupportAgent,
    readonly id: string,
    private readonly user: string,
  ) {
    this.#run = agent.client.run({ id, user });
  }

  say(line: string): void {
    this.agent.print(`[${this.id}] ${line}`);
  }

  /** Tells the person watching what to do. */
  suggest(line: string): void {
    this.agent.print(`👉 ${line}`);
  }

  /** Proposes a call, waits for a reviewer if one is asked, and runs it if allowed. Throws if the run is halted. */
  async propose(intent: string, tool: string, args: Args, context: Context = {}): Promise<void> {
    this.#calls += 1;
    const call = { ...context, tool, args, callId: `call-${this.#calls}` };
    const execute = async (approved: Args, execution: Execution): Promise<string> =>
      (await TOOLS[tool]?.(approved, execution)) ?? `There is no tool ${tool}`;
    const options = { signal: this.agent.signal, summary: (result: string) => result };

    let outcome = await this.#run.call(call, execute, { ...options, waitMs: 0 });
    if (outcome.status === "pending") {
      this.say(`⏳ ${intent}: waiting for a person.`);
      outcome = await this.#run.call(call, execute, options);
    }
    if (outcome.status === "ran") this.say(`✅ ${outcome.result} (${outcome.reason})`);
    else this.say(`❌ ${intent}: not run (${outcome.reason})`);
    if (this.#run.halted) throw this.#run.halted;
  }

  /** Charges a model step, whose context grows as a real one's does. False if that spent the budget. */
  async think(step: number): Promise<boolean> {
    try {
      const usage = { model: "small", inputTokens: 2000 + 1500 * step, outputTokens: 200 };
      const { spent_usd } = await this.#run.step(usage);
      this.say(`Model step ${step}: $${spent_usd} so far.`);
      return true;
    } catch (error) {
      if (!(error instanceof RunHalted) || error.code !== "budget") throw error;
      this.say(`🛑 ${error.message}`);
      return false;
    }
  }

  /** Resolves to true once the run may go on, or to false after ten minutes. */
  async granted(): Promise<boolean> {
    const { endpoint, client, signal } = this.agent;
    const body = { runs: [{ run_id: this.id }] };
    for (let poll = 0; poll < GRANT_POLLS; poll += 1) {
      await sleep(GRANT_POLL_MS, undefined, { signal });
      const { runs } = await request<RunsAnswer>(endpoint, "POST", "/v1/runs", { body, signal });
      if (runs[0]?.halted) continue;
      // A halted `Run` stays halted; a new one with the same id continues it.
      this.end();
      this.#run = client.run({ id: this.id, user: this.user });
      return true;
    }
    return false;
  }

  get halted(): boolean {
    return this.#run.halted !== undefined;
  }

  end(): void {
    this.#run.end();
  }
}
