/** The first thing wrong with a log. `seq` is the entry that it concerns, or the next one that was due. */
export class Fault extends Error {
  override name = "Fault";

  constructor(
    readonly kind:
      | "altered"
      | "missing"
      | "reordered"
      | "rewritten"
      | "signature"
      | "incomplete"
      | "unchecked",
    readonly seq: number,
    message: string,
  ) {
    super(message);
  }
}

/** Such as "Entry 5 is" or "Entries 5 to 9 are". */
export function entriesAre(first: number, last: number): string {
  return first === last ? `Entry ${first} is` : `Entries ${first} to ${last} are`;
}
