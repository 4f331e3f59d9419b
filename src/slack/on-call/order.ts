// An order to halt something: how it travels in a button or a menu, and how it is put in words.
import { z } from "zod";
import { id, killScope } from "../../api/contract.ts";
import { SYSTEM } from "../../audit/entry.ts";
import { Refusal } from "../../errors.ts";
import { describeTarget, type Kill, type KillTarget } from "../../kills/kill.ts";
import { cut } from "../text.ts";

/** With two ids of the greatest length, escaped, this still fits a button's 2,000 characters. */
const REASON_IN_BUTTON = 400;

const order = z
  .object({ scope: killScope, target: id.optional(), agent: id.optional(), reason: z.string().optional() })
  .refine(({ scope, target }) => (scope === "all") === (target === undefined));

export type Order = KillTarget & { reason?: string };

export function encodeOrder({ scope, target, agent, reason }: Order): string {
  return JSON.stringify({ scope, target, agent, reason: reason ? cut(reason, REASON_IN_BUTTON) : undefined });
}

export function decodeOrder(value: string | undefined): Order {
  try {
    return order.parse(JSON.parse(value ?? ""));
  } catch {
    throw new Refusal("invalid", "That choice could not be read.");
  }
}

/** Such as "run run-7f3a of support". */
export function targetName(target: KillTarget): string {
  return describeTarget(target) + (target.agent ? ` of ${target.agent}` : "");
}

/** Who made a kill. The service makes one of its own only when a breaker trips. */
export function halter({ by }: Pick<Kill, "by">): string {
  return by.id === SYSTEM.id ? "the breaker, automatically" : cut(by.name, 80);
}
