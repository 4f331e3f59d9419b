import { onTestFinished, vi } from "vitest";
import { review } from "../../../src/approvals/operations.ts";
import { actorOf, createContext } from "../../../src/slack/context.ts";
import { outboxLag } from "../../../src/slack/outbox/lag.ts";
import { createOutbox } from "../../../src/slack/outbox/outbox.ts";
import { startSlack } from "../../../src/slack/start.ts";
import { ownShop } from "./shop.ts";

// Only to get hold of the service's own Slack part, and stop it. A test file must not load the service first.
vi.mock("../../../src/slack/start.ts", { spy: true });

/** A shop where Slack hears nothing until the test steps two replicas' outboxes, on a clock that stands still. */
export async function steppedShop({ slack: options = {}, ...rest } = {}) {
  let time = Date.now();
  const now = () => time;
  const shop = await ownShop({ ...rest, slack: { ...options, now } });
  await vi.mocked(startSlack).mock.results.at(-1).value.stop();
  await shop.slack.waitFor(() => shop.slack.sockets() === 0);

  const core = { ...shop.core, now };
  const errors = new Map();
  const context = () => createContext(core, errors);
  let busy = false;
  const markBusy = () => {
    busy = true;
  };
  const outboxes = [createOutbox(context(), markBusy), createOutbox(context(), markBusy)];

  async function drain() {
    do {
      busy = false;
      for (const outbox of outboxes) if (await outbox.runOnce()) markBusy();
      for (const outbox of outboxes) await outbox.idle();
    } while (busy);
  }

  function start() {
    const app = startSlack(shop.core);
    onTestFinished(app.stop);
    return app;
  }

  return {
    ...shop,
    core,
    errors,
    context,
    drain,
    start,
    lag: () => outboxLag(core.db.orm, shop.core.now()),

    async pass(ms) {
      time += ms;
      await shop.advance(ms, { sweep: false });
      await drain();
    },

    /** Lets clicks in, and the outbox run by itself. */
    async connect() {
      const app = start();
      await shop.slack.waitFor(() => shop.slack.sockets() === 1);
      return app;
    },

    approve(id, user) {
      const person = { id: user, name: user, email: null, groups: [] };
      return review(shop.core, { id, person, actor: actorOf(person), action: { type: "approve" } });
    },
  };
}
