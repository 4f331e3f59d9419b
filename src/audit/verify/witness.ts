import { type Checkpoint, openCheckpoint } from "../checkpoints/token.ts";
import type { Head } from "../entry.ts";
import { entriesAre, Fault } from "./fault.ts";

/** What the auditor brings from outside the log. */
export interface Trust {
  /** Public keys in hex. With none, any key's signature passes, and the report says so. */
  keys: readonly string[];
  checkpoints: readonly Checkpoint[];
}

/** Compares a chain, as it is read, with checkpoints: the auditor's own and those that the export carries. */
export class Witness {
  /** The auditor's checkpoints that matched, and those that lie in the pruned part. */
  readonly matched: number[] = [];
  readonly pruned: number[] = [];
  /** The auditor's checkpoints still ahead, the nearest last. */
  readonly #ahead: Checkpoint[];
  /** The last entry that a trusted checkpoint vouched for. */
  #soundThrough = 0;

  constructor(private readonly trust: Trust) {
    this.#ahead = trust.checkpoints.toSorted((a, b) => b.seq - a.seq);
  }

  /** Call with every head, the one that the log starts from included. */
  reached(head: Head): void {
    for (let next = this.#ahead.at(-1); next && next.seq <= head.seq; next = this.#ahead.at(-1)) {
      this.#ahead.pop();
      this.#insistOnKey(next, "The checkpoint that you gave");
      if (next.seq === head.seq) this.#compare(next, head);
      (next.seq === head.seq ? this.matched : this.pruned).push(next.seq);
    }
  }

  /** A checkpoint in the export. Returns the new head, which differs when it says where a pruned log starts. */
  carried(token: string, head: Head): Head {
    const checkpoint = this.#open(token, head);
    if (checkpoint.kind === "pruned" && head.seq === 0) {
      this.#insistOnKey(checkpoint, `The removal of entries 1 to ${checkpoint.seq}`);
      this.#soundThrough = checkpoint.seq;
      return checkpoint;
    }
    // One signed by an unknown key vouches for nothing, but must not contradict the log either.
    this.#compare(checkpoint, head);
    return head;
  }

  /** The export's last line, whose checkpoint vouches for all of it. */
  closed(token: string, head: Head): Checkpoint {
    const checkpoint = this.#open(token, head);
    const furthest = this.#ahead[0];
    if (furthest) this.#compare(furthest, head);
    this.#compare(checkpoint, head);
    this.#insistOnKey(checkpoint, "The export");
    if (this.pruned.length > 0 && this.matched.length === 0) {
      const seq = Math.max(...this.pruned);
      const message = `Your checkpoint is of entry ${seq}, which has been pruned. Check it against the archive, and this log against a later one.`;
      throw new Fault("unchecked", seq, message);
    }
    return checkpoint;
  }

  #open(token: string, head: Head): Checkpoint {
    const checkpoint = openCheckpoint(token);
    if (checkpoint) return checkpoint;
    throw new Fault("signature", head.seq, `The checkpoint after entry ${head.seq} has no valid signature.`);
  }

  #trusts({ key }: Checkpoint): boolean {
    return this.trust.keys.length === 0 || this.trust.keys.includes(key);
  }

  #insistOnKey(checkpoint: Checkpoint, subject: string): void {
    if (this.#trusts(checkpoint)) return;
    const message = `${subject} is signed by a key that is not trusted: ${checkpoint.key}. It is forged, unless your own records show that the service had that key under another secret.`;
    throw new Fault("signature", checkpoint.seq, message);
  }

  #compare(checkpoint: Checkpoint, head: Head): void {
    const signed = `a checkpoint of entry ${checkpoint.seq} was signed at ${new Date(checkpoint.at).toISOString()}`;
    if (checkpoint.seq > head.seq) {
      throw new Fault(
        "missing",
        head.seq + 1,
        `${entriesAre(head.seq + 1, checkpoint.seq)} missing: ${signed}.`,
      );
    }
    if (checkpoint.seq < head.seq || checkpoint.hash !== head.hash) {
      const first = Math.min(this.#soundThrough + 1, head.seq);
      const message = `The log was rewritten somewhere from entry ${first} to ${head.seq}: ${signed}, with another hash.`;
      throw new Fault("rewritten", first, message);
    }
    if (this.#trusts(checkpoint)) this.#soundThrough = head.seq;
  }
}
