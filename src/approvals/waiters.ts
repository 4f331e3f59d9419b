import { Refusal } from "../errors.ts";
import type { Feed } from "../events/feed.ts";

const MOST_FOR_AN_AGENT = 20_000;

export interface Watch {
  /** Resolves to true when the call may have been answered, and to false after `ms` or when the wait is cut short. */
  changed(ms: number): Promise<boolean>;
  /** Ends the wait under way, and any later one. */
  close(): void;
}

/** The requests that this replica holds open. One feed wakes them all, so none costs a query while it waits. */
export class Waiters {
  readonly #byCall = new Map<string, Set<(changed: boolean) => void>>();
  readonly #byAgent = new Map<string, number>();
  #released = false;

  constructor(feed: Feed) {
    feed.subscribe((entries) => {
      for (const { agent, run_id, data } of entries) {
        if (!("status" in data) || data.status === "pending") continue;
        for (const wake of this.#byCall.get(`${agent}\t${run_id}\t${data.call_id}`) ?? []) wake(true);
      }
    });
  }

  /** Start watching before asking, so that an answer given in between is not missed. */
  watch(agent: string, runId: string, callId: string): Watch {
    const key = `${agent}\t${runId}\t${callId}`;
    let missed = false;
    let closed = false;
    let resolve: ((changed: boolean) => void) | undefined;
    const wake = (changed: boolean): void => {
      if (resolve) resolve(changed);
      else missed ||= changed;
    };
    const watchers = this.#byCall.get(key) ?? new Set();
    this.#byCall.set(key, watchers.add(wake));

    return {
      changed: async (ms) => {
        if (closed || this.#released) return false;
        if (!missed) {
          this.#count(agent, 1);
          const timer = setTimeout(wake, ms, false);
          missed = await new Promise<boolean>((settle) => {
            resolve = settle;
          });
          resolve = undefined;
          clearTimeout(timer);
          this.#count(agent, -1);
        }
        const changed = missed;
        missed = false;
        return changed;
      },
      close: () => {
        closed = true;
        wake(false);
        if (watchers.delete(wake) && watchers.size === 0) this.#byCall.delete(key);
      },
    };
  }

  get size(): number {
    return [...this.#byAgent.values()].reduce((sum, count) => sum + count, 0);
  }

  /** At shutdown: every waiter gets its `ask` now, and asks another replica next. */
  release(): void {
    this.#released = true;
    for (const watchers of this.#byCall.values()) for (const wake of watchers) wake(false);
  }

  #count(agent: string, change: number): void {
    const count = (this.#byAgent.get(agent) ?? 0) + change;
    if (count > MOST_FOR_AN_AGENT) {
      throw new Refusal(
        "rate_limited",
        `This agent already has ${MOST_FOR_AN_AGENT} requests waiting on this replica.`,
      );
    }
    this.#byAgent.set(agent, count);
  }
}
