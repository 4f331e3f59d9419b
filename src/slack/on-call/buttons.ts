import type { Button } from "@slack/types";
import type { Kill } from "../../kills/kill.ts";
import { ACTIONS, button, confirmation, encodeGrant, type GrantValue } from "../actions.ts";
import { cut } from "../text.ts";
import { encodeOrder, type Order, targetName } from "./order.ts";

export function haltButton(label: string, order: Order, actionId: string = ACTIONS.halt): Button {
  const effect = `This halts ${cut(targetName(order), 160)}: further tool calls are denied and waiting requests are cancelled.`;
  return button(label, actionId, encodeOrder(order), {
    style: "danger",
    confirm: confirmation(
      order.scope === "all" ? "Halt every agent?" : `Halt this ${order.scope}?`,
      effect,
      "Halt",
    ),
  });
}

export function grantButton(value: GrantValue): Button {
  return button("Grant more", ACTIONS.grant, encodeGrant(value), { style: "primary" });
}

export function resumeButton(kill: Kill): Button {
  const effect = `This lifts the halt on ${cut(targetName(kill), 160)}. Cancelled requests stay cancelled.`;
  return button("Resume", ACTIONS.resume, kill.id, {
    confirm: { ...confirmation("Resume?", effect, "Resume"), style: "primary" },
  });
}
