/** A row as this replica last saw it, or a call's stored text; `undefined` is a row known not to exist. */
export type Cached = { row: object | string | undefined; epoch: number };

const ROW_WEIGHT = 200;

/** Two generations: when the young one is full it becomes the old one, and the old one is let go. */
export class Cache {
  #young = new Map<string, Cached>();
  #old = new Map<string, Cached>();
  #weight = 0;

  constructor(private readonly capacity: number) {}

  get(key: string): Cached | undefined {
    const young = this.#young.get(key);
    if (young) return young;
    const old = this.#old.get(key);
    if (old) this.set(key, old);
    return old;
  }

  set(key: string, value: Cached): void {
    // Only a new key adds weight. If every write did, busy rows would push out the rest, and each miss costs a lock.
    if (this.#young.size < this.#young.set(key, value).size) this.#weight += ROW_WEIGHT;
  }

  delete(key: string): void {
    this.#young.delete(key);
    this.#old.delete(key);
  }

  /** Counts the text of rows that can be large against the capacity. */
  weigh(characters: number): void {
    this.#weight += characters;
  }

  /** Only between batches: a batch has to find again what it has loaded. */
  trim(): void {
    if (this.#weight < this.capacity) return;
    this.#old = this.#young;
    this.#young = new Map();
    this.#weight = 0;
  }
}
