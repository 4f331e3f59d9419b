// Reading JSON-RPC from the client so that the proxy and the server cannot disagree on what it says.
import { messageOf } from "../client/errors.ts";
import { parseLoosely } from "../client/loose-json.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { countMembers, parseExactly } from "./exact-json.ts";

export type RequestId = string | number;

const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

const MEMBERS = ["jsonrpc", "id", "method", "params", "result", "error"];

export interface ToolCall {
  id: RequestId;
  tool: string;
  args: JsonObject;
  params: JsonObject;
}

export type Incoming =
  | { kind: "call"; call: ToolCall }
  | { kind: "other"; id?: RequestId; message: JsonObject; line: string }
  | { kind: "refused"; id: RequestId | null; code: number; reason: string };

export function readIncoming(line: string): Incoming {
  const message = parseLoosely(line);
  if (message === undefined) return { kind: "refused", id: null, code: PARSE_ERROR, reason: "Not JSON" };
  if (!isObject(message))
    return {
      kind: "refused",
      id: null,
      code: INVALID_REQUEST,
      reason: "Send one JSON-RPC object a line, and no batches",
    };

  const id = typeof message.id === "string" || typeof message.id === "number" ? message.id : undefined;
  const refused = (code: number, reason: string): Incoming => ({
    kind: "refused",
    id: id ?? null,
    code,
    reason,
  });
  // Some parsers take the first of two `method`s, and some take `Method` for it.
  const members = Object.keys(message);
  if (members.some((member) => !MEMBERS.includes(member)) || countMembers(line) !== members.length) {
    return refused(INVALID_REQUEST, "The message has a repeated or unknown member");
  }
  if ("method" in message && typeof message.method !== "string")
    return refused(INVALID_REQUEST, "method must be a string");
  // A server that ends lines at a carriage return could find a second message inside this one.
  if (message.method !== "tools/call") return { kind: "other", id, message, line: line.replaceAll("\r", "") };

  if (id === undefined) return refused(INVALID_REQUEST, "A tool call needs an id");
  try {
    return { kind: "call", call: readCall(id, line) };
  } catch (error) {
    return refused(INVALID_PARAMS, messageOf(error));
  }
}

function readCall(id: RequestId, line: string): ToolCall {
  const { params } = parseExactly(line) as JsonObject;
  if (!isObject(params)) throw new Error("A tool call needs params");
  const { name, arguments: args = {}, ...rest } = params;
  if (typeof name !== "string" || !isObject(args))
    throw new Error("A tool call needs a name, and arguments that are an object");
  if (Object.keys(rest).some((key) => /^(name|arguments)$/iu.test(key))) {
    throw new Error("A tool call must give its name and arguments once");
  }
  return { id, tool: name, args, params };
}

export function errorLine(id: RequestId | null, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } });
}

/** A failure that the model reads, unlike a protocol error. */
export function toolErrorLine(id: RequestId, text: string): string {
  return JSON.stringify({ jsonrpc: "2.0", id, result: { content: [{ type: "text", text }], isError: true } });
}
