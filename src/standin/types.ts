// What a test gives the stand-in and gets back from it.
import type { Fields } from "./json.ts";
import type { Channel, Group, Person } from "./workspace/types.ts";

/** What came of a person's action. */
export interface Ack {
  /** True when the app acknowledged in time and Slack could use the answer. */
  ok: boolean;
  /** `invalid_input`: Slack's client stopped the form, so the app heard nothing; see `errors`. */
  error?: "timeout" | "not_connected" | "http_error" | "invalid_input" | "invalid_response" | "not_allowed";
  /** The HTTP status, under HTTP delivery. */
  status?: number;
  /** The ack's body; `{}` for an empty one. */
  body: Fields;
  /** What a reader sees of a command's immediate reply; "" if there was none. */
  text: string;
  /** A form's errors by input label, whether from Slack's client or from the app. */
  errors: Record<string, string>;
}

/** Text, a number, an option's label, or the labels of the boxes to tick. `null` empties the input. */
export type InputValue = string | number | string[] | null;

/** Ways to bend one delivery. */
export interface Delivery {
  /** Sends the same payload twice at once, to two replicas if there are two. */
  twice?: boolean;
  /** Forges the workspace that the payload comes from. */
  team?: string;
  /** HTTP only: signs with the wrong secret. */
  badSignature?: boolean;
  /** HTTP only: signs with a timestamp this many seconds old. */
  ageSeconds?: number;
  /** Changes the payload before it is signed and sent. */
  tamper?: (payload: Fields) => void;
}

export interface ClickOptions extends Delivery {
  /** Among controls with one label: the one in or just after the first block that shows this text. */
  near?: string;
}

export interface Button {
  label: string;
  actionId: string;
  blockId: string;
  value?: string;
  style?: string;
  url?: string;
  /** The text of its confirm dialog. */
  confirm?: string;
}

/** One raw request from the app: a Web API call, a `response_url` post or an ack. */
export interface Traffic {
  /** A Web API method, `response_url` or `ack`. */
  method: string;
  body: string;
  /** Decoded, with `blocks`, `view` and `metadata` parsed. Search these for leaks: `body` is URL-encoded. */
  args: Fields;
  at: number;
  /** The error it was answered with, if any. */
  error?: string;
}

/** A payload that Slack would refuse. Errors that are not the payload's fault show in `traffic` only. */
export interface Refusal {
  method: string;
  error: string;
  details: string[];
}

/** A mention that would notify, or a link that would be live. */
export interface Ping {
  kind: "user" | "group" | "broadcast" | "channel" | "link";
  /** An id, `here`, `channel`, `everyone`, or a URL. */
  target: string;
  /** Where it was shown: a channel id, or a view id. */
  channel: string;
  ts?: string;
  /** For a link: whether Slack would fetch it for a preview. */
  unfurls?: boolean;
}

export type Fault = (
  | { kind: "rate_limit"; retryAfter?: number }
  | { kind: "http"; status?: number }
  /** Never answers; the call has no effect. */
  | { kind: "hang" }
  | { kind: "error"; error: string }
  /** The call takes effect, then the connection is cut before the answer. */
  | { kind: "drop_answer" }
) & {
  /** How many calls it hits: 1 by default, `Infinity` until `faults.clear()`. */
  times?: number;
};

export interface Faults {
  /** Queues a fault for a Web API method, for `response_url`, or for `*` (any of them). */
  inject(method: string, fault: Fault): void;
  /** While on, every call gets HTTP 503 and sockets are cut and refused. */
  outage(on: boolean): void;
  /** Removes queued faults, cuts hanging calls and ends an outage. */
  clear(): void;
  /** Cuts every socket without warning. */
  dropSockets(): void;
  /** Sends every socket a `disconnect` frame; the reason is `refresh_requested` by default. */
  requestRefresh(reason?: string): void;
  /** Sends the last payload again, unchanged. */
  replay(delivery?: Delivery): Promise<Ack>;
}

/** Read on every call, so a test may change any of it at run time. */
export interface Settings {
  /** Slack's tiers, answered with 429 and `Retry-After`. Off by default. */
  rateLimits: boolean;
  /** Granted bot scopes. By default, all that the stand-in's methods need, without `chat:write.public`. */
  scopes: string[];
  /** The most items in one page, whatever `limit` asks for. */
  pageSize: number;
  /** How long an ack may take, in real time. Slack's 3,000 by default. */
  ackTimeoutMs: number;
  /** How long a `trigger_id` lives, by `now()`. Slack's 3,000 by default. */
  triggerTtlMs: number;
  /** The app's slash commands; `/agent-kill` by default. */
  commands: string[];
  messagesTab: boolean;
  /** User group methods answer `plan_upgrade_required`. */
  freePlan: boolean;
  /** Puts the workspace in an Enterprise Grid organisation. */
  enterpriseId?: string;
}

export interface StandInOptions extends Partial<Settings> {
  /** 0 by default: any free port. */
  port?: number;
  /** Each of these replaces the default list. */
  people?: Person[];
  channels?: Channel[];
  groups?: Group[];
  /** The clock, in milliseconds, for timestamps, triggers, response URLs and rate limits. */
  now?: () => number;
}
