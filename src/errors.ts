/** What went wrong, in the domain's terms. `api/problems.ts` maps each kind to a status. */
export type ErrorKind =
  | "invalid"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "too_large"
  | "rate_limited"
  | "unavailable";

/** A failure that the caller can act on. Its message is safe to show and to log. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** Machine-readable members of the problem, such as `code`, `field` or `near`. */
    readonly extensions: Record<string, string | string[]> = {},
  ) {
    super(message);
  }
}
