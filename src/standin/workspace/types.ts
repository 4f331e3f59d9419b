import type { Block } from "../blocks/schema.ts";
import type { Fields } from "../json.ts";

/** A person, with the flags that `users.info` reports. */
export interface Person {
  id: string;
  name: string;
  email?: string;
  /** Another team than the workspace's makes the person an external. */
  teamId?: string;
  /** On Enterprise Grid: the person's organisation. */
  enterpriseId?: string;
  guest?: boolean;
  deleted?: boolean;
  bot?: boolean;
}

export interface Channel {
  id: string;
  /** Without the `#`. */
  name: string;
  /** Left out: everyone, with externals only where the channel is shared. */
  members?: string[];
  /** True unless set to false. */
  botIsMember?: boolean;
  private?: boolean;
  archived?: boolean;
  shared?: boolean;
  /** Posts get `restricted_action`. */
  readOnly?: boolean;
}

export interface Group {
  id: string;
  /** Without the `@`. */
  handle: string;
  name?: string;
  members: string[];
}

/** An unchanging snapshot: an update stores a new object, so an older one can be clicked as a stale card. */
export interface Message {
  type: "message";
  channel: string;
  ts: string;
  text: string;
  blocks: Block[];
  thread_ts?: string;
  metadata?: { event_type: string; event_payload: Fields };
  /** Set on an ephemeral message: the one person who sees it. */
  visibleTo?: string;
  /** How often it was updated. */
  edits: number;
}

/** An unchanging snapshot of a modal or of App Home. */
export interface View {
  type: "modal" | "home";
  id: string;
  hash: string;
  /** The person who sees it. */
  user: string;
  blocks: Block[];
  title?: { text: string };
  submit?: { text: string };
  close?: { text: string };
  callback_id: string;
  private_metadata: string;
  notify_on_close?: boolean;
  root_view_id: string;
  previous_view_id: string | null;
}

export type Surface = Message | View;
