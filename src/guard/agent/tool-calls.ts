import { isObject, type JsonObject } from "../../json/value.ts";
import { unsafeCallMessage } from "../findings.ts";
import type { Entity, Finding, GuardedCall, GuardOptions } from "../types.ts";
import { asJson } from "./as-json.ts";
import { localGuard } from "./options.ts";

export interface ProposedCall {
  id: string;
  tool: string;
  /** An object, or its JSON text as model APIs give it. */
  args: unknown;
}

export interface GuardToolCallsOptions extends Partial<GuardOptions> {
  /** Keys `value_hash`. Without it the key is random, and hashes compare only within one process. */
  hashKey?: string | Uint8Array;
  /** By tool and then by argument, the entities that it may hold. */
  exempt?: Record<string, Record<string, readonly Entity[]>>;
  /** Decides in place of `action` and `block_entities`. To stop the calls, throw or return false. */
  onFindings?: (findings: Finding[]) => unknown;
}

export class UnsafeToolCallError extends Error {
  override name = "UnsafeToolCallError";

  constructor(readonly findings: readonly Finding[]) {
    super(unsafeCallMessage(findings));
  }
}

function argumentsOf(args: unknown, position: number): JsonObject {
  let parsed: unknown;
  try {
    parsed = typeof args === "string" ? JSON.parse(args.trim() || "{}") : asJson(args);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new TypeError(`The args of calls[${position}] are not valid JSON`);
  }
  if (!isObject(parsed)) throw new TypeError(`The args of calls[${position}] must be an object`);
  return parsed;
}

function guardedCall(
  call: ProposedCall,
  position: number,
  exempt: GuardToolCallsOptions["exempt"],
): GuardedCall {
  if (typeof call?.id !== "string" || typeof call.tool !== "string") {
    throw new TypeError(`calls[${position}] must be { id, tool, args }, with strings for id and tool`);
  }
  const exemptions = new Map(Object.entries(exempt?.[call.tool] ?? {}));
  return { id: call.id, tool: call.tool, args: argumentsOf(call.args, position), exempt: exemptions };
}

/**
 * Checks proposed calls before any of them runs, and never changes them.
 * Throws `UnsafeToolCallError` if one must not run; otherwise gives the findings that were only to be logged.
 */
export async function guardToolCalls(
  calls: readonly ProposedCall[],
  { hashKey, exempt, onFindings, ...options }: GuardToolCallsOptions = {},
): Promise<Finding[]> {
  if (!Array.isArray(calls)) throw new TypeError("guardToolCalls takes a list of { id, tool, args }");
  const guard = localGuard(options, hashKey);
  const findings: Finding[] = [];
  const ofBlockedCalls: Finding[] = [];
  for (const [position, call] of calls.entries()) {
    const inspection = await guard.inspect(guardedCall(call, position, exempt));
    findings.push(...inspection.findings);
    if (inspection.blocked) ofBlockedCalls.push(...inspection.findings);
  }
  if (onFindings) {
    if (findings.length > 0 && (await onFindings(findings)) === false)
      throw new UnsafeToolCallError(findings);
  } else if (ofBlockedCalls.length > 0) {
    throw new UnsafeToolCallError(ofBlockedCalls);
  }
  return findings;
}
