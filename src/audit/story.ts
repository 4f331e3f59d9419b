import { describeEntry } from "./describe.ts";
import type { Entry } from "./entry.ts";

/** One call, gathered from its entries. */
type Account = {
  name: string;
  status: string;
  policy: string;
  asked: boolean;
  approvers: string[];
  rejecter?: string;
};

function signature({ actor, data }: Extract<Entry, { type: "vote" | "edit" | "rejection" }>): string {
  return `${data.name} (${actor})`;
}

function authority({ status, policy, asked, approvers }: Account): string {
  if (approvers.length > 0) return `approved by ${approvers.join(" and ")}`;
  if (asked) return status === "pending" ? "waiting for review" : "approved by nobody";
  return `decided by policy ${policy}`;
}

const STATES: Record<string, string> = {
  claimed: "cleared to run, no result reported",
  approved: "not yet run",
  not_run: "not run",
};

function outcome(account: Account): string {
  const { rejecter, status } = account;
  return rejecter ? `rejected by ${rejecter}` : `${STATES[status] ?? status}; ${authority(account)}`;
}

/** Tells a run's entries as they arrive, and then what became of each call and on whose authority. */
export class Story {
  readonly #accounts = new Map<string | undefined, Account>();

  tell(entry: Entry): string {
    this.#note(entry);
    return `${entry.at.slice(0, 19).replace("T", " ")}Z  #${entry.seq}  ${describeEntry(entry)}`;
  }

  #note(entry: Entry): void {
    if (entry.type === "decision") {
      const { call_id, status, policy, observed } = entry.data;
      const name = `${entry.tool} [${call_id}] ${entry.id}`;
      const judge = observed ? `${policy} in observe mode` : policy;
      this.#accounts.set(entry.id, {
        name,
        status,
        policy: judge,
        asked: status === "pending",
        approvers: [],
      });
    }
    const account = this.#accounts.get(entry.id);
    if (!account || !("status" in entry.data)) return;
    account.status = entry.data.status;
    if (entry.type === "vote") account.approvers.push(signature(entry));
    // An edit clears the votes that were cast before it.
    if (entry.type === "edit") account.approvers = [`${signature(entry)}, who edited it`];
    if (entry.type === "rejection") account.rejecter = signature(entry);
  }

  outcomes(): string[] {
    return [...this.#accounts.values()].map((account) => `${account.name}: ${outcome(account)}`);
  }
}
