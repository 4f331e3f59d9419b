import { existsSync, readFileSync } from "node:fs";
import { createGuard, DEFAULT_GUARD } from "../../src/guard/index.ts";

const CASES = new URL("../../../shared/cases/", import.meta.url);
export const hasCases = existsSync(CASES);

export function rows(name) {
  const lines = readFileSync(new URL(`${name}.jsonl`, CASES), "utf8").trim();
  return lines.split("\n").map((line) => JSON.parse(line));
}

async function finds(entity, args) {
  const guard = createGuard({ ...DEFAULT_GUARD, entities: [entity] }, () => "");
  const { findings } = await guard.inspect({ id: "call", tool: "tool", args });
  return findings.some(({ detail }) => detail === entity);
}

async function score(cases, agrees) {
  const wrong = [];
  for (const row of cases) if (!(await agrees(row))) wrong.push(row.id);
  return { total: cases.length, wrong };
}

/** How many rows of each set of cases there are, and the ids of those on which the guard disagrees. */
export async function accuracy() {
  const guard = createGuard(DEFAULT_GUARD, () => "");
  const cards = rows("cards");
  const cardAgrees = async ({ text, card }) => (await finds("credit_card", { text })) === card;
  return {
    cards: await score(
      cards.filter(({ card }) => card),
      cardAgrees,
    ),
    notCards: await score(
      cards.filter(({ card }) => !card),
      cardAgrees,
    ),
    benign: await score(rows("benign-calls"), async (call) => (await guard.inspect(call)).blocked === null),
    sensitive: await score(
      rows("sensitive-calls").filter(({ expect }) => expect !== "ambiguous"),
      ({ expect, args }) => finds(expect, args),
    ),
    pii: await score(
      rows("pii"),
      async ({ entity, text, match }) => (await finds(entity, { text })) === match,
    ),
  };
}
