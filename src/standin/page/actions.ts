import { z } from "zod";
import type { Actor } from "../acting/actor.ts";
import { operate } from "../acting/click.ts";
import { command } from "../acting/command.ts";
import { openHome } from "../acting/home.ts";
import { closeModal, fill, submit } from "../acting/modal.ts";
import { HttpRefusal } from "../http.ts";
import { controlsOf } from "../reading/controls.ts";
import type { Ack } from "../types.ts";

const user = z.string();
const entry = z.array(z.string());
const onSurface = { user, surface: z.string(), entries: z.record(z.string(), entry).default({}) };

export const pageAction = z.discriminatedUnion("action", [
  z.object({ action: z.literal("command"), user, channel: z.string(), text: z.string().max(4000) }),
  z.object({ action: z.literal("home"), user }),
  z.object({ action: z.literal("operate"), ...onSurface, key: z.string(), entry }),
  z.object({ action: z.literal(["submit", "close"]), ...onSurface }),
]);

const gone = (): HttpRefusal =>
  new HttpRefusal(409, "That has changed since it was drawn. Please try again.");

/** Does what a person did on the page, through the same code as a test's `click` or `submit`. */
export function perform(actor: Actor, request: z.infer<typeof pageAction>): Promise<Ack> {
  if (request.action === "home") return openHome(actor);
  const { views, messages, directory } = actor.workspace;
  if (request.action === "command") {
    if (!directory.findChannel(request.channel)) throw gone();
    return command(actor, request.text, { channel: request.channel });
  }

  const view = views.get(request.surface);
  const typed = new Map(Object.entries(request.entries));
  if (request.action !== "operate") {
    if (view?.type !== "modal") throw gone();
    return request.action === "submit" ? submit(actor, view, typed) : closeModal(actor, view);
  }

  const surface = view ?? messages.get(request.surface);
  const control = controlsOf(surface?.blocks ?? []).find(({ key }) => key === request.key);
  if (!surface || !control) throw gone();
  if (view) fill(actor, view, typed);
  return operate(actor, surface, control, request.entry);
}
