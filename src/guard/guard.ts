import type { Json, JsonObject } from "../json/value.ts";
import { blockReason, hashedForm, previewOf, Sightings } from "./findings.ts";
import { injectionMarkers } from "./injection.ts";
import { Scanner } from "./scanner.ts";
import { toolLists } from "./tool-lists.ts";
import {
  DEFAULT_GUARD,
  type Finding,
  type Guard,
  type GuardedCall,
  type GuardOptions,
  type Inspection,
} from "./types.ts";
import { mayHold, type Observer, type TextTest, Walk } from "./walk.ts";

/** `keyedHash` must be keyed with a secret: a bare hash of a card number can be reversed. */
export function createGuard(options: GuardOptions, keyedHash: (text: string) => string): Guard {
  const configured = [...options.entities, ...options.block_entities];
  const scanner = new Scanner(new Set([...DEFAULT_GUARD.entities, ...configured]));
  const reported = new Set(options.scan_pii ? configured : []);
  const listThatRefuses = toolLists(options);
  const blocksAll = options.action === "block";
  const suspect: TextTest = options.scan_injection
    ? { mayFind: (text) => scanner.mayFind(text) || injectionMarkers(text).length > 0 }
    : scanner;

  function mask(value: string): Promise<string>;
  function mask(value: JsonObject): Promise<JsonObject>;
  function mask(value: Json): Promise<Json>;
  async function mask(value: Json): Promise<Json> {
    return mayHold(value, scanner) ? new Walk(scanner).value(value, { field: "" }) : value;
  }

  function observer(call: GuardedCall, sightings: Sightings): Observer {
    return ({ field, argument }, text, context, found) => {
      const exempt = argument === undefined ? undefined : call.exempt?.get(argument);
      for (const [entity, value] of found) {
        if (!reported.has(entity) || exempt?.includes(entity)) continue;
        const blocks = blocksAll || options.block_entities.includes(entity);
        sightings.add({ type: "pii", field, detail: entity, value, context }, blocks);
      }
      for (const detail of options.scan_injection ? injectionMarkers(text) : []) {
        sightings.add({ type: "injection", field, detail, value: text, context }, blocksAll);
      }
    };
  }

  async function inspectClosely(call: GuardedCall): Promise<Inspection> {
    // The model chose the id and the tool's name as well.
    const [id, tool] = [await mask(call.id), await mask(call.tool)];
    const sightings = new Sightings();
    const list = listThatRefuses(call.tool);
    if (list) {
      sightings.add(
        { type: "denied_tool", field: "tool", detail: list, value: call.tool, context: tool },
        blocksAll,
      );
    }
    const masked = await new Walk(scanner, observer(call, sightings)).object(call.args, {
      field: "arguments",
    });
    const findings = sightings.all.map(
      (sighting): Finding => ({
        tool_call_id: id,
        tool,
        type: sighting.type,
        field: sighting.field,
        detail: sighting.detail,
        value_hash: keyedHash(hashedForm(sighting)),
        ...(options.log_preview && { preview: previewOf(sighting) }),
      }),
    );
    const blocking = findings.slice(0, sightings.blocking.length);
    return {
      findings,
      blocked: blocking.length > 0 ? blockReason(blocking) : null,
      masked,
      maskedFields: Object.keys(masked).filter((key) => !Object.is(masked[key], call.args[key])),
    };
  }

  return {
    inspect(call) {
      if (listThatRefuses(call.tool) || mayHold(call.args, suspect)) return inspectClosely(call);
      return { findings: [], blocked: null, masked: call.args, maskedFields: [] };
    },
    mask,
    mayMask: (value) => mayHold(value, scanner),
  };
}
