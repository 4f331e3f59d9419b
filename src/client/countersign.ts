import type { AgentAnswer } from "../api/contract.ts";
import { Connection, type ConnectionOptions } from "./connection.ts";
import { messageOf } from "./errors.ts";
import { Halting } from "./halts/halting.ts";
import { Watcher } from "./halts/watcher.ts";
import { identify, type RunOptions } from "./identity.ts";
import { Run } from "./run.ts";

// Three of the service's heartbeats.
const DEFAULT_SILENCE_MS = 15_000;

export interface CountersignOptions extends ConnectionOptions {
  /** How long the event stream may be silent before it is replaced. Default: 15 s. */
  silenceMs?: number;
  /** Failures that no caller waits for: an unrecorded result, a lost event stream. Default: a warning. */
  onError?: (error: unknown) => void;
}

/** One agent's connection to the service. Make one for the process and a run for each task. */
export class Countersign {
  readonly #connection: Connection;
  readonly #watcher: Watcher;
  readonly #onError: (error: unknown) => void;

  constructor({ silenceMs = DEFAULT_SILENCE_MS, onError = warn, ...options }: CountersignOptions = {}) {
    this.#connection = new Connection(options);
    this.#onError = (error) => {
      try {
        onError(error);
      } catch {
        // A broken handler must not hide a tool's result or end the watch for kills.
        warn(error);
      }
    };
    this.#watcher = new Watcher(this.#connection, silenceMs, this.#onError);
  }

  /** Sends nothing: a run exists from its first request. */
  run(options: RunOptions = {}): Run {
    const halting = new Halting(identify(options), this.#watcher);
    return new Run({ connection: this.#connection, halting, onError: this.#onError });
  }

  /** The key's agent, and the tools that it may use. */
  agent(): Promise<AgentAnswer> {
    return this.#connection.send("GET", "/v1/agent");
  }

  /** Closes the event stream now. A process exits without this. */
  close(): void {
    this.#watcher.close();
  }
}

function warn(error: unknown): void {
  process.emitWarning(messageOf(error), "CountersignWarning");
}
