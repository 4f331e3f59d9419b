import type { Halt } from "../../api/contract.ts";
import { RunHalted } from "../errors.ts";
import type { RunIdentity } from "../identity.ts";
import type { Watched, Watcher } from "./watcher.ts";

// The watcher holds its oldest runs weakly. This keeps one watched for someone who kept only its signal.
const owners = new WeakMap<AbortSignal, Halting>();

/** Whether a run is halted, learnt from answers and, once someone listens, from the event stream. */
export class Halting implements Watched {
  readonly #controller = new AbortController();
  #unwatch?: () => void;
  #ended = false;

  constructor(
    readonly identity: RunIdentity,
    private readonly watcher: Watcher,
  ) {
    owners.set(this.#controller.signal, this);
  }

  /** Reading this opens no stream. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get halted(): RunHalted | undefined {
    return this.signal.reason;
  }

  listen(): AbortSignal {
    if (!this.#ended) this.#unwatch ??= this.watcher.watch(this);
    return this.signal;
  }

  halt(halt: Halt, userMessage?: string): RunHalted {
    const halted = new RunHalted(halt, userMessage);
    this.end();
    this.#controller.abort(halted);
    return halted;
  }

  end(): void {
    this.#ended = true;
    this.#unwatch?.();
  }
}
