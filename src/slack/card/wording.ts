import { type Call, currentArgs, type Hold } from "../../approvals/call.ts";
import type { Finding } from "../../guard/types.ts";
import type { Json } from "../../json/value.ts";
import { formatArg, summarize } from "../../policy/describe.ts";
import { formatValue } from "../../policy/format.ts";
import type { Ask, Policy } from "../../policy/types.ts";

export type Pair = [name: string, value: string];

const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth"];
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const ordinalRules = new Intl.PluralRules("en", { type: "ordinal" });

/** The action as it would run now, edits included. */
export function summaryOf(policy: Policy, call: Call): string {
  const { agent, tool, user, facts = {} } = call;
  return summarize(policy, { agent, tool, user, args: currentArgs(call), facts });
}

/** "refunds per order" gives "Third refund on this order: ₹1,200 so far, this one included". */
export function runningTotal({ limit, nth, shown }: Hold): string {
  const ordinal = ORDINALS[nth - 1] ?? `${nth}${SUFFIXES[ordinalRules.select(nth)] ?? "th"}`;
  const [, noun, per] = /^([a-z ]*[^seiu])s per ([a-z]+)$/i.exec(limit) ?? [];
  const preposition = per === "order" || per === "day" ? "on" : "for";
  const counted = noun && per !== "hour" ? `${noun} ${preposition} this ${per}` : `call under “${limit}”`;
  return `${ordinal} ${counted}${shown === undefined ? "" : `: ${shown} so far, this one included`}`;
}

/** Why a person is needed. The first call on a total is all of it, so the argument's reason covers the limit's. */
export function reasonsOf(policy: Policy, call: Call): string[] {
  const asks = call.approval?.asks ?? [];
  const limits = policy.tools.get(call.tool)?.limits ?? [];
  const isRepeat = ({ rule, review }: Ask): boolean => {
    const limit = limits.find(({ name }) => rule === `limit: ${name}`);
    if (limit?.field === undefined) return false;
    const isFirst = call.holds?.some((hold) => hold.limit === limit.name && hold.nth === 1) ?? false;
    return isFirst && asks.some((ask) => ask.rule === `${limit.field}.ask_above` && ask.review === review);
  };
  return [...new Set(asks.filter((ask) => !isRepeat(ask)).map((ask) => ask.reason))];
}

export function warningOf({ type, field, detail }: Finding): string {
  const found = detail.replaceAll("_", " ");
  if (type === "denied_tool") return "The guard lists this tool as denied";
  return type === "pii"
    ? `Sensitive data (${found}) in ${field}`
    : `Possible prompt injection (${found}) in ${field}`;
}

export function argumentsOf(policy: Policy, call: Call): Pair[] {
  return Object.entries(currentArgs(call)).map(([name, value]) => [name, written(policy, call, name, value)]);
}

/** Each edited argument, with what the agent proposed and what it is now. */
export function changesOf(policy: Policy, call: Call): { name: string; from: string; to: string }[] {
  return Object.entries(call.approval?.edits ?? {})
    .map(([name, value]) => ({
      name,
      from: written(policy, call, name, Object.hasOwn(call.args, name) ? call.args[name] : undefined),
      to: value === null ? "(removed)" : written(policy, call, name, value),
    }))
    .filter(({ from, to }) => from !== to);
}

function written(policy: Policy, call: Call, name: string, value: Json | undefined): string {
  // Where the tool declares no types, only quotes tell the text "false" from the value false.
  const untyped = !policy.tools.get(call.tool)?.args;
  const ambiguous =
    untyped && typeof value === "string" && /^(true|false|null|-?[\d.]+|[[{].*)$/s.test(value);
  return ambiguous ? `"${value}"` : formatArg(policy, call.tool, name, value);
}

/** Two levels are spelled out, as in `order.owner`; anything deeper stays JSON. */
export function factsOf(policy: Policy, call: Call): Pair[] {
  const declared = policy.tools.get(call.tool)?.facts;
  return Object.entries(call.facts ?? {}).flatMap(([name, value]): Pair[] => {
    const field = declared?.get(name);
    const nested = typeof value === "object" && value !== null && !Array.isArray(value);
    const members = nested ? Object.entries(value) : [];
    if (members.length === 0) return [[name, formatValue(field, value)]];
    return members.map(([member, inner]) => [
      `${name}.${member}`,
      formatValue(field?.fields?.get(member), inner),
    ]);
  });
}
