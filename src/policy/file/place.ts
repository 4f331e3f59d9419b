import { Refusal } from "../../errors.ts";
import { inline } from "../format.ts";

const MOST_PROBLEMS = 20;

/** A file that cannot be used. Each line of the message reads `file:line: cause (suggestion)`. */
export class PolicyError extends Refusal {
  override name = "PolicyError";

  constructor(readonly problems: readonly string[]) {
    super("invalid", problems.join("\n"));
  }
}

/** Gathers a file's problems, so that one load reports them together. */
export class Report {
  readonly warnings = new Set<string>();
  // A set, since a mistake under an anchor is met again at each alias.
  readonly #problems = new Set<string>();

  constructor(
    private readonly file: string,
    readonly lineOf: (path: readonly PropertyKey[]) => number = () => 1,
  ) {}

  fail(line: number, cause: string, suggestion?: string): void {
    this.#problems.add(this.#describe(line, cause, suggestion));
    if (this.#problems.size >= MOST_PROBLEMS) this.throwIfFailed();
  }

  warn(line: number, cause: string, suggestion?: string): void {
    this.warnings.add(this.#describe(line, cause, suggestion));
  }

  throwIfFailed(): void {
    if (this.#problems.size > 0) throw this.toError();
  }

  toError(): PolicyError {
    return new PolicyError([...this.#problems]);
  }

  #describe(line: number, cause: string, suggestion: string | undefined): string {
    return `${this.file}:${line}: ${inline(cause)}${suggestion ? ` (${inline(suggestion)})` : ""}`;
  }
}

/** A value's place in the file, for reporting on it. */
export class Place {
  constructor(
    readonly report: Report,
    private readonly path: readonly PropertyKey[] = [],
  ) {}

  get line(): number {
    return this.report.lineOf(this.path);
  }

  at(...keys: readonly PropertyKey[]): Place {
    return new Place(this.report, [...this.path, ...keys]);
  }

  fail(cause: string, suggestion?: string): void {
    this.report.fail(this.line, cause, suggestion);
  }

  warn(cause: string, suggestion?: string): void {
    this.report.warn(this.line, cause, suggestion);
  }
}
