import { settleById } from "../approvals/settle.ts";
import type { Core } from "../service/core.ts";
import { complete, needsSweep } from "./halt.ts";
import type { Kill } from "./kill.ts";
import { getKill, killsStillCancelling, openCalls } from "./queries.ts";

const AT_ONCE = 200;

/**
 * Cancels the requests in a kill's scope, a few at a time so that others' calls go on between. The kill holds
 * from its own commit whatever happens here, since every click and claim looks for it too.
 */
export async function sweep(core: Core, kill: Kill, most = Number.POSITIVE_INFINITY): Promise<Kill> {
  if (!needsSweep(kill)) return kill;
  const ids = await openCalls(core.db.orm, kill);
  for (let start = 0; start < ids.length; start += AT_ONCE) {
    if (start >= most) return (await getKill(core.db.orm, kill.id)) ?? kill;
    const lane = start === 0 ? "urgent" : "timers";
    const cancel = (id: string): Promise<unknown> =>
      core.ledger.submit({ lane, apply: (books) => settleById(books, id) });
    await Promise.all(ids.slice(start, start + AT_ONCE).map(cancel));
  }
  return core.ledger.submit({ lane: "urgent", apply: (books) => complete(books, kill) });
}

/** Enough to answer on-call at once. The timers finish a kill that has more to cancel. */
export function beginSweep(core: Core, kill: Kill): Promise<Kill> {
  return sweep(core, kill, AT_ONCE);
}

/** One pass over the kills that are large, were widened or made by a breaker, or whose replica died. */
export async function finishKills(core: Core): Promise<void> {
  for (const kill of await killsStillCancelling(core.db.orm)) await sweep(core, kill);
}
