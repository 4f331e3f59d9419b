import type { Logger } from "pino";
import { driverError, type Line } from "../db/database.ts";
import { Refusal } from "../errors.ts";
import type { Command } from "./books.ts";
import { type Job, Queue } from "./queue.ts";
import { type Committed, Writer } from "./writer.ts";

/** While Postgres works on one batch, the next is on its way. */
const MAX_IN_FLIGHT = 2;

/** SQLSTATE classes that one command's data can cause: data exception, integrity, program limit. */
const DATA_ERROR = /^(22|23|54)/;

/** The only writer of calls, runs, kills, totals and audit entries. It applies commands in one order. */
export class Ledger {
  onBatch: (size: number) => void = () => {};
  onNotable: () => void = () => {};
  readonly #writer: Writer;
  readonly #queue = new Queue();
  /** Batches that have to take the lock. They go before anything in the queue. */
  readonly #waitingForLock: Job[][] = [];
  #inFlight = 0;
  #holdsLock = false;
  #scheduled = false;
  #away = false;

  constructor(
    line: Line,
    private readonly log: Logger,
    clockOffset: () => number = () => 0,
  ) {
    this.#writer = new Writer(line, clockOffset);
  }

  get replica(): string {
    return this.#writer.replica;
  }

  now(): number {
    return this.#writer.now();
  }

  /** Resolves once the command's changes, and everything that it read, are committed. */
  submit<Result>(command: Command<Result>): Promise<Exclude<Result, Refusal>> {
    return new Promise((resolve, reject) => {
      this.#queue.add({ command, resolve: resolve as Job["resolve"], reject });
      this.#schedule();
    });
  }

  /** Resolves if a command could be committed now, and sets the clock. */
  ping(): Promise<void> {
    return this.submit({ lane: "urgent", apply: () => {} });
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    // After the other requests that have already arrived.
    setImmediate(() => {
      this.#scheduled = false;
      this.#pump();
    });
  }

  #pump(): void {
    while (!this.#holdsLock && this.#inFlight < MAX_IN_FLIGHT) {
      const waiting = this.#waitingForLock[0];
      if (waiting) {
        if (this.#inFlight > 0) return;
        this.#waitingForLock.shift();
        this.#holdsLock = true;
        void this.#finish(waiting, this.#writer.locked(waiting.map((job) => job.command)));
        return;
      }
      if (this.#queue.size === 0) return;
      const jobs = this.#queue.take();
      const sent = this.#writer.ahead(jobs.map((job) => job.command));
      if (sent) void this.#finish(jobs, sent);
      else this.#waitingForLock.push(jobs);
    }
  }

  async #finish(jobs: Job[], sent: Promise<Committed | null>): Promise<void> {
    this.#inFlight += 1;
    try {
      const committed = await sent;
      if (committed) this.#answer(jobs, committed);
      else this.#waitingForLock.push(jobs);
    } catch (error) {
      this.#fail(jobs, error);
    }
    this.#inFlight -= 1;
    this.#holdsLock = false;
    this.#pump();
  }

  #answer(jobs: Job[], { outcomes, notable }: Committed): void {
    if (this.#away) this.log.info("the database is back");
    this.#away = false;
    this.onBatch(jobs.length);
    if (notable) this.onNotable();
    outcomes.forEach((outcome, index) => {
      if ("error" in outcome) jobs[index]?.reject(outcome.error);
      else if (outcome.value instanceof Refusal) jobs[index]?.reject(outcome.value);
      else jobs[index]?.resolve(outcome.value);
    });
  }

  #fail(jobs: Job[], error: unknown): void {
    const { code } = driverError(error);
    if (code === undefined || DATA_ERROR.test(code)) {
      // Nothing was written. Halving finds the command at fault and lets the others through.
      const half = Math.ceil(jobs.length / 2);
      if (jobs.length > 1) this.#waitingForLock.push(jobs.slice(0, half), jobs.slice(half));
      else jobs[0]?.reject(error);
      return;
    }
    if (!this.#away) this.log.error({ err: error }, "the database cannot be reached; requests are refused");
    this.#away = true;
    // The batch may have committed. Every command is safe to repeat, so the callers are told to.
    const refusal = new Refusal("unavailable", "The database did not answer. Send the request again.");
    const failed = [jobs, ...this.#waitingForLock.splice(0)];
    while (this.#queue.size > 0) failed.push(this.#queue.take());
    for (const job of failed.flat()) job.reject(refusal);
  }
}
