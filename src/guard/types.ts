import type { Json, JsonObject } from "../json/value.ts";

export const ENTITIES = [
  "credit_card",
  "api_key",
  "bearer_token",
  "email",
  "phone",
  "url",
  "ip_address",
  "mac_address",
] as const;
export type Entity = (typeof ENTITIES)[number];

/** The guard's options, named as in the policy file. */
export interface GuardOptions {
  action: "block" | "log";
  allowed_tools: readonly string[];
  denied_tools: readonly string[];
  scan_pii: boolean;
  scan_injection: boolean;
  entities: readonly Entity[];
  block_entities: readonly Entity[];
  log_preview: boolean;
}

export const DEFAULT_GUARD: GuardOptions = {
  action: "block",
  allowed_tools: [],
  denied_tools: [],
  scan_pii: true,
  scan_injection: false,
  entities: ["credit_card", "api_key", "bearer_token"],
  block_entities: ["credit_card", "api_key", "bearer_token"],
  log_preview: false,
};

export type Finding = {
  tool_call_id: string;
  tool: string;
  type: "denied_tool" | "pii" | "injection";
  /** Such as `arguments.body` or `arguments.items[2].note`. */
  field: string;
  /** The entity or the marker's name, never the value. */
  detail: string;
  value_hash: string;
  /** Only with `log_preview`, and masked. */
  preview?: string;
};

export interface GuardedCall {
  id: string;
  tool: string;
  args: JsonObject;
  /** Entities that a named argument may hold. They raise no finding and are still masked. */
  exempt?: ReadonlyMap<string, readonly Entity[]>;
}

export interface Inspection {
  findings: Finding[];
  /** Why the call must not run, or null. */
  blocked: string | null;
  /** The arguments as they may be stored and shown; the same object when nothing was found. */
  masked: JsonObject;
  /** The top-level arguments in which something was masked. */
  maskedFields: string[];
}

export interface Guard {
  /** Answers at once where a quick look finds nothing. */
  inspect(call: GuardedCall): Inspection | Promise<Inspection>;
  /** Masks nested values, keys and numbers; gives back the same value when nothing was found. */
  mask(value: string): Promise<string>;
  mask(value: JsonObject): Promise<JsonObject>;
  mask(value: Json): Promise<Json>;
  /** A quick, synchronous look. False is certain: `mask` would leave the value as it is. */
  mayMask(value: Json | undefined): boolean;
}
