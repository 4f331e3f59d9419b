import type { Hold } from "../approvals/call.ts";
import { type Judgement, judge } from "../approvals/judge.ts";
import { moveHolds } from "../budgets/holds.ts";
import { windowOf } from "../budgets/windows.ts";
import type { Books } from "../ledger/books.ts";
import type { Policy, ToolCall } from "../policy/types.ts";

/** The service's own judgement of calls, over running totals that are kept in memory. */
export class Totals {
  readonly #counters = new Map<string, unknown>();
  readonly #guessed = new Set<string>();
  /** Which windows began before the export does. */
  #isCut: (window: string) => boolean = () => false;

  constructor(private readonly policy: Policy) {}

  /** Says that calls before this time are missing from the export, or with no time, that any may be. */
  missingBefore(at?: number): void {
    const windows = (["all", "day", "hour"] as const).map((window) =>
      windowOf(this.policy.timeZone, window, at ?? 0),
    );
    this.#isCut = (window) => at === undefined || windows.includes(window);
  }

  /** `doubts` are about the totals that the judgement rests on. */
  judge(call: ToolCall, held?: readonly Hold[]): { judgement: Judgement; doubts: string[] } {
    const consulted: string[] = [];
    const judgement = judge(
      this.#books(call.now, consulted),
      { policy: this.policy, hash: String },
      call,
      held,
    );
    return { judgement, doubts: consulted.flatMap((counter) => this.#doubtAbout(counter)) };
  }

  move(from: readonly Hold[], to: readonly Hold[]): void {
    moveHolds(this.#books(0, []), from, to);
  }

  /** Marks totals that now rest on a guess, such as that a reviewer who was never asked would have approved. */
  markGuessed(holds: readonly Hold[]): void {
    for (const { counter } of holds) this.#guessed.add(counter);
  }

  #doubtAbout(counter: string): string[] {
    // Nothing is stored, so a counter's name is left unhashed.
    const [limit, window = ""] = counter.split("\t");
    if (this.#isCut(window)) return [`the total of "${limit}" may include calls that are not in this export`];
    return this.#guessed.has(counter)
      ? [`the total of "${limit}" depends on how an earlier call would have ended`]
      : [];
  }

  /** Judging a call reads the time and counters, and nothing else of the books. */
  #books(now: number, consulted: string[]): Books {
    const get = (_table: string, key: string): unknown => {
      consulted.push(key);
      return this.#counters.get(key);
    };
    const put = (_table: string, key: string, row: unknown): void => void this.#counters.set(key, row);
    return { now, get, put } as Books;
  }
}
