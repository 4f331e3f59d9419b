import type { App } from "@slack/bolt";
import type { SlackContext } from "../context.ts";
import { registerClicks } from "./clicks.ts";
import { registerCommand } from "./command.ts";
import { registerPicker } from "./picker.ts";

/** `/agent-kill`, its picker, and the Halt, Resume and Grant more buttons wherever they are shown. */
export function registerOnCall(app: App, ctx: SlackContext): void {
  registerCommand(app, ctx);
  registerPicker(app, ctx);
  registerClicks(app, ctx);
}
