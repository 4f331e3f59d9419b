import type { App } from "@slack/bolt";
import type { HomeView } from "@slack/types";
import type { Person } from "../../approvals/call.ts";
import type { SlackContext } from "../context.ts";
import { loadOverview } from "./overview.ts";
import { registerTimeline } from "./timeline.ts";
import { keepTuning } from "./tuning.ts";
import { drawHome, homeSaying } from "./view.ts";
import { Viewers } from "./viewers.ts";

const AWAY =
  "Countersign cannot reach its database, so agents get no calls allowed. Open this tab again in a moment.";

/** App Home. Returns the function that ends its background refreshes. */
export function registerHome(app: App, ctx: SlackContext): () => void {
  const viewers = new Viewers(ctx, draw);
  const tuning = keepTuning(ctx, () => viewers.changed());

  async function draw(person: Person, asked: boolean): Promise<HomeView> {
    if (person.barred) return homeSaying(person.barred);
    try {
      return drawHome(ctx.core.policy(), person, await loadOverview(ctx.core, person, tuning));
    } catch (error) {
      // A refresh is tried again, and the last view stays until then.
      if (!asked) throw error;
      ctx.report(error, "draw App Home");
      return homeSaying(AWAY);
    }
  }

  app.event("app_home_opened", async ({ event }) => {
    if (event.tab === "home") await viewers.show(event.user);
  });
  // After the click's own handler, whoever owns it, so that the view shows its effect.
  app.use(async ({ body, next }) => {
    await next();
    const isHomeClick = body.type === "block_actions" && "view" in body && body.view?.type === "home";
    if (isHomeClick) await viewers.show(body.user.id);
  });
  registerTimeline(app, ctx);

  const unsubscribe = ctx.core.feed.subscribe(() => viewers.changed());
  return () => {
    unsubscribe();
    viewers.stop();
  };
}
