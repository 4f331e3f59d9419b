import { Refusal } from "../../errors.ts";
import { storableText } from "../../secrets/storable-text.ts";
import type { SlackContext } from "../context.ts";
import type { Named } from "./parse.ts";

interface Names {
  /** Every name that the target goes by, each with the ways to spell it. */
  names: string[][];
  /** How to refer to it in an answer. */
  label: string;
}

/** Agents may know a mentioned person by Slack id or by email address, so a mention stands for both. */
export async function namesOf(ctx: SlackContext, { spellings, mention }: Named): Promise<Names> {
  const plainest = spellings.at(-1) ?? "";
  if (!mention) return { names: [spellings], label: await storableText(ctx.core.guard(), plainest) };
  const { id, name, email, failed } = await ctx.directory.person(plainest);
  if (failed && email === null) {
    throw new Refusal(
      "invalid",
      "Slack could not look that person up. Type the id that the agent knows them by.",
    );
  }
  return { names: email === null ? [[id]] : [[id], [email]], label: name };
}

/** The one known name that differs from what was typed only in letter case. With two, nobody can tell. */
export function sameButForCase(spellings: readonly string[], known: readonly string[]): string | undefined {
  const typed = spellings.map((spelling) => spelling.toLowerCase());
  const matches = [...new Set(known)].filter((name) => typed.includes(name.toLowerCase()));
  return matches.length === 1 ? matches[0] : undefined;
}
