/** What a failed Slack call means for whoever made it. */
export interface Failure {
  kind:
    | "rate_limited"
    /** Slack refused for now; nothing was written. */
    | "transient"
    /** A timeout, reset or 5xx: the write may have landed, or may yet. */
    | "unknown"
    /** Nothing will work until someone changes the app, the channel or the policy. */
    | "needs_fix"
    /** Slack will never accept this content. */
    | "payload"
    /** The message is deleted or can no longer be changed. */
    | "gone";
  /** Slack's error code, or `rate_limited`, `http_503`, `no_answer`. Safe to log and to show. */
  code: string;
  retryAfterMs?: number;
}

/** A `#name` or email address that the workspace does not have, under Slack's own code for it. */
export class NotInWorkspace extends Error {
  readonly data: { error: string };

  constructor(code: "channel_not_found" | "users_not_found") {
    super(code);
    this.data = { error: code };
  }
}

const KINDS: [Failure["kind"], RegExp][] = [
  ["rate_limited", /^rate_?limited$/],
  ["transient", /^(service_unavailable|update_failed|request_timeout|team_added_to_org)$/],
  ["unknown", /^(internal_error|fatal_error)$/],
  ["payload", /^(invalid_(blocks|arguments|metadata)|block_mismatch|no_text)|too_(long|large)$/],
  ["gone", /^(message_not_found|cant_update_message|edit_window_closed)$/],
];

type SlackError = { code?: string; data?: { error?: string }; retryAfter?: number; statusCode?: number };

export function classify(error: unknown): Failure {
  const { data, retryAfter, statusCode } = (error ?? {}) as SlackError;
  if (retryAfter !== undefined) {
    return { kind: "rate_limited", code: "rate_limited", retryAfterMs: retryAfter * 1000 };
  }
  const code = data?.error;
  // A proxy's error page arrives as `data.error` too, and says nothing of the outcome.
  if (code !== undefined && /^\w{1,80}$/.test(code)) {
    return { kind: KINDS.find(([, codes]) => codes.test(code))?.[0] ?? "needs_fix", code };
  }
  return { kind: "unknown", code: statusCode ? `http_${statusCode}` : "no_answer" };
}

export function isFromSlack(error: unknown): boolean {
  const { code, data, statusCode } = (error ?? {}) as SlackError;
  return String(code).startsWith("slack_") || data?.error !== undefined || statusCode !== undefined;
}
