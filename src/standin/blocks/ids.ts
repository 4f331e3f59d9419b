import { hash, randomUUID } from "node:crypto";
import { type Block, elementsOf } from "./schema.ts";

/**
 * A copy of the blocks with the ids that Slack generates where the app gave none. The page names a control by
 * its ids, so they follow from the content: a button that is sent again unchanged is still the one that was
 * drawn, and no other can take its place. An input's are random, since only the app's own ids keep its text.
 */
export function withIds(blocks: Block[]): Block[] {
  const repeats = new Map<string, number>();
  function idOf(part: object): string {
    const digest = hash("sha256", JSON.stringify(part)).slice(0, 16);
    const nth = (repeats.get(digest) ?? 0) + 1;
    repeats.set(digest, nth);
    return `${digest}-${nth}`;
  }

  const copy = structuredClone(blocks);
  for (const block of copy) {
    block.block_id ??= block.type === "input" ? randomUUID() : idOf(block);
    for (const element of elementsOf(block)) element.action_id ??= idOf(element);
  }
  return copy;
}
