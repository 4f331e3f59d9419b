import type { Halt, RunsAnswer, RunsRequest, StreamEvent } from "../../api/contract.ts";
import { type Connection, pause } from "../connection.ts";
import { CountersignError } from "../errors.ts";
import type { RunIdentity } from "../identity.ts";
import { followEvents } from "./event-stream.ts";

// The most that `POST /v1/runs` takes.
const BATCH_SIZE = 1000;
// One run often follows another, so an idle stream is kept for a moment.
const LINGER_MS = 5000;
const REGISTER_RETRY_MS = 1000;
// Bounds what runs that are dropped without `end()` can cost.
const MOST_HELD = 10_000;

export interface Watched {
  readonly identity: RunIdentity;
  halt(halt: Halt): void;
}

interface Entry {
  identity: RunIdentity;
  run: WeakRef<Watched>;
}

/** Halts a client's runs when the service says so, over one event stream. */
export class Watcher {
  readonly #entries = new Map<string, Set<Entry>>();
  /**
   * The latest runs, oldest first. Code that waits for nothing but a run's signal is reachable only from that
   * run, so with a weak reference alone the collector would take both, and the kill would stop nothing.
   */
  readonly #held = new Map<Entry, Watched>();
  readonly #unregistered = new Set<Entry>();
  readonly #collected = new FinalizationRegistry<Entry>((entry) => this.#remove(entry));
  #stream?: AbortController;
  #linger?: NodeJS.Timeout;
  #ready = false;
  #registering = false;
  #troubled = false;

  constructor(
    private readonly connection: Connection,
    private readonly silenceMs: number,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Returns the function that stops watching. */
  watch(run: Watched): () => void {
    const entry = { identity: run.identity, run: new WeakRef(run) };
    const id = entry.identity.run_id;
    this.#entries.set(id, (this.#entries.get(id) ?? new Set<Entry>()).add(entry));
    this.#unregistered.add(entry);
    this.#hold(entry, run);
    this.#collected.register(run, entry, entry);
    clearTimeout(this.#linger);
    this.#stream ??= this.#connect();
    void this.#register();
    return () => this.#remove(entry);
  }

  #hold(entry: Entry, run: Watched): void {
    this.#held.set(entry, run);
    const [oldest] = this.#held.size > MOST_HELD ? this.#held.keys() : [];
    if (oldest) this.#held.delete(oldest);
  }

  #remove(entry: Entry): void {
    const namesakes = this.#entries.get(entry.identity.run_id);
    if (!namesakes?.delete(entry)) return;
    this.#held.delete(entry);
    this.#unregistered.delete(entry);
    this.#collected.unregister(entry);
    if (namesakes.size === 0) this.#entries.delete(entry.identity.run_id);
    if (this.#entries.size === 0) this.#linger = setTimeout(() => this.close(), LINGER_MS).unref();
  }

  close(): void {
    clearTimeout(this.#linger);
    this.#stream?.abort();
    this.#stream = undefined;
    this.#ready = false;
  }

  #connect(): AbortController {
    const stream = new AbortController();
    void followEvents(this.connection.endpoint, {
      signal: stream.signal,
      silenceMs: this.silenceMs,
      onEvent: (event) => this.#receive(event),
      onDown: (error) => {
        // A dropped stream is routine. One that cannot be opened again is worth a word.
        if (!this.#ready && error) this.#complain(error);
        this.#ready = false;
      },
    });
    return stream;
  }

  #receive(event: StreamEvent): void {
    if (event.type === "ready") {
      this.#ready = true;
      for (const entry of [...this.#entries.values()].flatMap((set) => [...set]))
        this.#unregistered.add(entry);
      void this.#register();
    } else if (event.type === "kill" || event.type === "budget") {
      const halt: Halt = { code: event.type === "kill" ? "killed" : "budget", reason: event.reason };
      const ids = event.runs === "all" ? [...this.#entries.keys()] : (event.runs ?? []);
      for (const id of ids) this.#halt(id, halt);
    }
  }

  #halt(id: string, halt: Halt): void {
    for (const entry of [...(this.#entries.get(id) ?? [])]) entry.run.deref()?.halt(halt);
  }

  /** Only once the stream is ready: a kill is then either in this answer or on the stream. */
  async #register(): Promise<void> {
    if (this.#registering) return;
    this.#registering = true;
    // Lets the runs that start in the same tick share a request.
    await Promise.resolve();
    while (this.#ready && this.#unregistered.size > 0) {
      const batch = [...this.#unregistered].slice(0, BATCH_SIZE);
      for (const entry of batch) this.#unregistered.delete(entry);
      try {
        await this.#registerBatch(batch);
      } catch (error) {
        this.#complain(error);
        const stillWatched = batch.filter((entry) => this.#entries.get(entry.identity.run_id)?.has(entry));
        for (const entry of stillWatched) this.#unregistered.add(entry);
        await pause(REGISTER_RETRY_MS, { background: true });
      }
    }
    this.#registering = false;
  }

  async #registerBatch(batch: Entry[]): Promise<void> {
    const body: RunsRequest = { runs: batch.map((entry) => entry.identity) };
    const answer = await this.connection.send<RunsAnswer>("POST", "/v1/runs", { body, background: true });
    this.#troubled = false;
    for (const run of answer.runs) {
      if (run.halted) this.#halt(run.run_id, run.halted);
      if (run.error) this.onError(new CountersignError("conflict", run.error));
    }
  }

  /** Once for each outage, not for each retry. */
  #complain(error: unknown): void {
    if (!this.#troubled) this.onError(error);
    this.#troubled = true;
  }
}
