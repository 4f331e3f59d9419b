import { isTransient } from "./errors.ts";
import {
  DEFAULT_TIMEOUT_MS,
  type Endpoint,
  type RequestOptions,
  request,
  resolveEndpoint,
} from "./transport.ts";

export interface ConnectionOptions {
  /** Default: `COUNTERSIGN_URL`, or http://127.0.0.1:7878. */
  url?: string;
  /** The agent's key. Default: `COUNTERSIGN_KEY`. */
  key?: string;
  /** How long one request may take, beyond any time that it asks the service to wait. Default: 10 s. */
  timeoutMs?: number;
  /** For how long after its first failure a request is sent again. Default: 5 s. */
  retryMs?: number;
}

/** Requests that survive a restart or a lost answer. Everything that an agent sends is idempotent. */
export class Connection {
  // Private, so that logging a run or a client does not print the key.
  readonly #endpoint: Endpoint;
  readonly timeoutMs: number;
  readonly retryMs: number;

  constructor(options: ConnectionOptions = {}) {
    this.#endpoint = resolveEndpoint(options);
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.retryMs = options.retryMs ?? 5000;
  }

  get endpoint(): Endpoint {
    return this.#endpoint;
  }

  async send<Answer>(method: string, path: string, options: RequestOptions = {}): Promise<Answer> {
    let giveUpAt: number | undefined;
    for (let failures = 0; ; failures++) {
      try {
        return await request<Answer>(this.#endpoint, method, path, { timeoutMs: this.timeoutMs, ...options });
      } catch (error) {
        if (!isTransient(error)) throw error;
        giveUpAt ??= Date.now() + this.retryMs;
        const delayMs = (error.retryAfterMs ?? 0) + backoffMs(failures);
        if (Date.now() + delayMs > giveUpAt) throw error;
        await pause(delayMs, options);
      }
    }
  }
}

/** Jittered, so that a fleet does not come back to a restarted service all at once. */
export function backoffMs(failures: number): number {
  return Math.min(2000, 25 * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** Rejects with the signal's own reason. */
export async function pause(ms: number, { signal, background }: RequestOptions = {}): Promise<void> {
  // Loaded on demand, for the hook's sake: most requests never wait.
  const { setTimeout: sleep } = process.getBuiltinModule("node:timers/promises");
  await sleep(ms, undefined, { signal, ref: !background }).catch(() => signal?.throwIfAborted());
}
