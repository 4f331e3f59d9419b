import type { Actor } from "../../audit/entry.ts";
import { Refusal } from "../../errors.ts";
import type { SlackContext } from "../context.ts";
import type { Answer } from "./answer.ts";

/** Who gave an order, and the trigger id that tells a second delivery of it from a second order. */
export type Giver = { by: Actor; once: string };

/**
 * Obeys a typed command, and audits it if it named nothing. A kill or a resume refuses its own replay; this
 * refuses the replay of a miss, which by then might name something: `resume all`, after a later `all`.
 */
export async function unlessMissedBefore(
  { core, report }: SlackContext,
  attempted: "kill" | "resume",
  { by, once }: Giver,
  obey: () => Promise<Answer>,
): Promise<Answer> {
  const key = `missed\t${once}`;
  if (await core.ledger.submit({ lane: "urgent", apply: (books) => books.get("receipts", key) })) {
    throw new Refusal("conflict", "This request has already been handled.", { code: "replayed" });
  }
  const answer = await obey();
  if (answer.done) return answer;

  const data = { attempted, code: "no_match", reason: "The command matched nothing", name: by.name };
  await core.ledger
    .submit({
      lane: "urgent",
      apply(books) {
        books.put("receipts", key, {});
        books.record({ type: "refusal", actor: by.id, data });
      },
    })
    .catch((error) => report(error, "record a refusal"));
  return answer;
}
