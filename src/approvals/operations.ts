import { LIMITS } from "../api/limits.ts";
import type { Actor } from "../audit/entry.ts";
import { Refusal } from "../errors.ts";
import { parseJson } from "../json/parse.ts";
import type { JsonObject } from "../json/value.ts";
import type { Books } from "../ledger/books.ts";
import { userOfRun } from "../runs/lineage.ts";
import { storableText } from "../secrets/storable-text.ts";
import type { Core } from "../service/core.ts";
import type { Call, Person } from "./call.ts";
import { changesIn, edit, type Refused } from "./edit.ts";
import { prepareEdit } from "./prepare-edit.ts";
import { getCall, isCallId, noSuchCall } from "./queries.ts";
import { callSubject, recordRefusedOn } from "./save.ts";
import { settleById } from "./settle.ts";
import { type Asked, approve, objection, reject, type Signature } from "./vote.ts";

export type Action =
  { type: "approve" } | { type: "edit"; edits: JsonObject } | { type: "reject"; reason: string };

export interface Answer {
  id: string;
  person: Person;
  actor: Actor;
  /** The revision that the person saw; the unedited request unless given. */
  revision?: number;
  action: Action;
}

type Act = (books: Books, call: Asked) => Call | Refused;

async function actOf(core: Core, { id, action }: Answer, signature: Signature): Promise<Act> {
  const plainApproval: Act = (books, call) => approve(books, core.policy(), call, signature);
  if (action.type === "approve") return plainApproval;

  const seen = await getCall(core.db.orm, id);
  if (!seen) throw noSuchCall();
  if (action.type === "reject") {
    if (action.reason.trim() === "" || action.reason.length > LIMITS.reasonLength) {
      throw new Refusal(
        "invalid",
        `Give a reason of at most ${LIMITS.reasonLength} characters. The agent is told it.`,
      );
    }
    const reason = await storableText(core.guard(seen.agent), action.reason);
    return (books, call) => reject(books, call, signature, reason);
  }

  // Checked here too, so that someone who may not edit cannot cause a look-up.
  const early = objection(core.policy(), seen, signature, false);
  if (early) return () => early;
  // What was typed in Slack has to meet the same limits as what an agent sends.
  const changes = changesIn(seen, parseJson(JSON.stringify(action.edits)) as JsonObject);
  if (Object.keys(changes).length === 0) return plainApproval;
  const change = await prepareEdit(core, seen, changes);
  if ("kind" in change) return () => change;
  return (books, call) =>
    edit(books, { policy: core.policy(), hash: core.keyring.hash }, call, signature, change);
}

/** A person's answer, from Slack or the API. A refusal is audited and thrown, in words meant for them. */
export async function review(core: Core, answer: Answer): Promise<Call> {
  const { id, person, actor, revision = 0, action } = answer;
  if (!isCallId(id)) throw noSuchCall();
  const signature = { person, actor, revision };
  const act = await actOf(core, answer, signature);
  return core.ledger.submit({
    lane: "urgent",
    apply(books) {
      const call = settleById(books, id);
      if (!call) throw noSuchCall();
      const user = call.user ?? userOfRun(books, call);
      const outcome: Call | Refused =
        objection(core.policy(), { ...call, user }, signature, action.type === "reject") ??
        act(books, call as Asked);
      if (!("kind" in outcome)) return outcome;
      const { kind, code, reason, field, findings } = outcome;
      recordRefusedOn(books, call, actor.id, {
        attempted: action.type,
        code,
        reason,
        name: person.name,
        findings,
      });
      return new Refusal(kind, reason, field === undefined ? { code } : { code, field });
    },
  });
}

/** Audits an attempt that was refused outside the ledger, such as a kill by someone who is not on call. */
export async function recordRefusal(
  core: Core,
  { actor, id, ...attempt }: { actor: Actor; attempted: string; code: string; reason: string; id?: string },
): Promise<void> {
  const data = { ...attempt, reason: await storableText(core.guard(), attempt.reason), name: actor.name };
  await core.ledger.submit({
    lane: "refusals",
    apply(books) {
      const call = id !== undefined && isCallId(id) ? books.need("calls", id) : undefined;
      books.record({ ...(call && callSubject(call)), type: "refusal", actor: actor.id, data });
    },
  });
}
