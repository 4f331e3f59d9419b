import type { Json } from "../../json/value.ts";
import type { GuardOptions } from "../types.ts";
import { asJson } from "./as-json.ts";
import { localGuard } from "./options.ts";

/** `entities` are masked as well as cards, keys and tokens. */
export type MaskOptions = Partial<Pick<GuardOptions, "entities">>;

/** A copy of a tool's result, as JSON data, that the model may see. */
export function maskToolResult(result: string, options?: MaskOptions): Promise<string>;
export function maskToolResult(result: unknown, options?: MaskOptions): Promise<Json>;
export async function maskToolResult(result: unknown, options: MaskOptions = {}): Promise<Json> {
  return localGuard(options).mask(asJson(result));
}
