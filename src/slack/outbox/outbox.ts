import { PAGE } from "../../events/notable.ts";
import type { SlackContext } from "../context.ts";
import { deliver } from "./deliver.ts";
import { followLog } from "./follow.ts";
import { type Lane, setProblem, waitingLanes } from "./lanes.ts";
import { claim, wakeDue } from "./leases.ts";
import type { Message } from "./message.ts";
import { hasKillNotice, Precedence } from "./precedence.ts";

/** Messages that a lane sends before the lanes are looked at again, and a kill notice can stop it. */
const STINT = 10;
const MAX_LANES_AT_ONCE = 8;
const SWEEP_EVERY_MS = 500;

interface Outbox {
  /** Follows the log and sets idle lanes going, without waiting for Slack. True when the log has more. */
  runOnce(): Promise<boolean>;
  /** Resolves when no lane is sending. */
  idle(): Promise<void>;
  /** Lets the writes under way end, and starts no more. */
  stop(): Promise<void>;
}

/**
 * Each lane sends one message at a time, as fast as Slack accepts them, and pauses on every replica when
 * Slack says to. Lanes do not wait for each other. `onProgress` is called when another pass may find work.
 */
export function createOutbox(ctx: SlackContext, onProgress: () => void): Outbox {
  const { core } = ctx;
  const { orm } = core.db;
  const sending = new Map<string, Promise<void>>();
  const precedence = new Precedence();
  let sweptAt = Number.NEGATIVE_INFINITY;
  let stopped = false;

  async function next(lane: string): Promise<Message | undefined> {
    const now = core.now();
    const card = precedence.isCardsTurn(lane, now) ? await claim(orm, lane, now, true) : undefined;
    return card ?? claim(orm, lane, now);
  }

  async function serve(lane: Lane): Promise<number> {
    let { broken } = lane;
    let served = 0;
    while (served < STINT && !stopped) {
      const message = await next(lane.name);
      if (!message) break;
      served++;
      if (!(await deliver(ctx, message))) continue;
      precedence.sent(message, core.now());
      if (broken) await setProblem(orm, lane.name, null);
      broken = false;
    }
    return served;
  }

  async function start(lane: Lane): Promise<void> {
    const served = await serve(lane).catch((error) => {
      ctx.report(error, "work through the outbox");
      return 0;
    });
    sending.delete(lane.name);
    if (served > 0) onProgress();
  }

  async function idle(): Promise<void> {
    await Promise.all(sending.values());
  }

  return {
    async runOnce() {
      const followed = await followLog(core);
      if (Math.abs(core.now() - sweptAt) >= SWEEP_EVERY_MS) {
        sweptAt = core.now();
        await wakeDue(orm, sweptAt);
      }
      for (const lane of precedence.lanesToServe(await waitingLanes(orm, core.now()), core.now())) {
        const hasRoom = sending.size < MAX_LANES_AT_ONCE || hasKillNotice(lane);
        if (hasRoom && !sending.has(lane.name)) sending.set(lane.name, start(lane));
      }
      return followed === PAGE;
    },
    idle,
    stop() {
      stopped = true;
      return idle();
    },
  };
}
