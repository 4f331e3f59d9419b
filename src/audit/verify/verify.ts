import { Refusal } from "../../errors.ts";
import type { Checkpoint } from "../checkpoints/token.ts";
import { GENESIS, type Head } from "../entry.ts";
import { type End, emptyExport, type Header, headerOf, type Line, readLine } from "../export/format.ts";
import { type Bytes, linesOf } from "../export/lines.ts";
import { follow, hashedSeq } from "./chain.ts";
import { Fault } from "./fault.ts";
import { type Trust, Witness } from "./witness.ts";

export interface Sound {
  entries: number;
  /** Entries up to this one were pruned; 0 if none was. */
  prunedThrough: number;
  /** The signature over the last entry, and so over all. */
  closing: Checkpoint;
  /** The entries at which the auditor's checkpoints matched, or could not be checked for pruning. */
  matched: number[];
  unchecked: number[];
}

/** Takes an export line by line and keeps only the head. Throws the first `Fault`. */
class Verifier {
  header?: Header;
  entries = 0;
  #head: Head = GENESIS;
  #closing?: Checkpoint;
  readonly #witness: Witness;

  constructor(trust: Trust) {
    this.#witness = new Witness(trust);
  }

  get isClosed(): boolean {
    return this.#closing !== undefined;
  }

  take(line: Line): void {
    const due = this.#head.seq + 1;
    if (!this.header) this.header = wholeHeader(line);
    else if (this.#closing)
      throw new Fault("altered", due, "Something was added after the export's last line.");
    else if (line.kind === "entry") {
      this.#head = follow(this.#head, line);
      this.entries += 1;
    } else if (line.kind === "checkpoint") this.#head = this.#witness.carried(line.token, this.#head);
    else if (line.kind === "end") this.#close(line.end);
    else throw new Fault("altered", due, `Entry ${due} was altered: the line in its place is not an entry.`);
    this.#witness.reached(this.#head);
  }

  #close({ entries, checkpoint }: End): void {
    this.#closing = this.#witness.closed(String(checkpoint), this.#head);
    if (entries !== this.entries) {
      throw new Fault(
        "altered",
        this.#head.seq,
        `The export holds ${this.entries} entries and says that it holds another number.`,
      );
    }
  }

  finish(): Sound | Fault {
    if (!this.header) throw emptyExport();
    const { entries } = this;
    const { seq } = this.#head;
    if (!this.#closing) return brokenOff(seq);
    const { matched, pruned } = this.#witness;
    return { entries, prunedThrough: seq - entries, closing: this.#closing, matched, unchecked: pruned };
  }
}

function brokenOff(seq: number): Fault {
  return new Fault(
    "incomplete",
    seq + 1,
    `The export breaks off after entry ${seq}: its last line is missing.`,
  );
}

function wholeHeader(line: Line): Header {
  const header = headerOf(line);
  if (header.filter) {
    throw new Refusal(
      "invalid",
      "This export is filtered, so its chain has gaps. Verify an export of the whole log.",
    );
  }
  return header;
}

/** A fault that what follows may explain better: an entry that turns up later, or a last line cut in half. */
class Suspicion {
  #isLast = true;

  constructor(private readonly fault: Fault) {}

  /** The verdict, once this later line settles it. */
  weigh(later: Line): Fault | undefined {
    this.#isLast = false;
    const { kind, seq } = this.fault;
    if (kind !== "missing") return this.fault;
    if (later.kind !== "entry" || hashedSeq(later.text) !== seq) return undefined;
    return new Fault("reordered", seq, `Entry ${seq} is out of order: later entries come before it.`);
  }

  finish(): Fault {
    return this.#isLast ? brokenOff(this.fault.seq - 1) : this.fault;
  }
}

/** Checks a whole export in constant memory. What is not a whole export at all is refused. */
export async function verifyExport(
  bytes: Bytes,
  trust: Trust,
  onProgress: (done: number, total: number) => void = () => {},
): Promise<Sound | Fault> {
  const verifier = new Verifier(trust);
  let suspicion: Suspicion | undefined;
  for await (const lines of linesOf(bytes)) {
    for (const text of lines) {
      const line = readLine(text);
      if (suspicion) {
        const verdict = suspicion.weigh(line);
        if (verdict) return verdict;
        continue;
      }
      try {
        verifier.take(line);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        if (line.kind === "end" || verifier.isClosed) return error;
        suspicion = new Suspicion(error);
      }
    }
    if (verifier.header) onProgress(verifier.entries, verifier.header.through - verifier.header.after);
  }
  return (suspicion ?? verifier).finish();
}
