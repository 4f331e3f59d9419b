import type { KillScope } from "../../api/contract.ts";
import { LIMITS } from "../../api/limits.ts";
import { spellingsOf, undecorated } from "../../api/typed-id.ts";
import { firstWord, reasonOf, unescapeSlack, unwrap } from "./words.ts";

/** Slack's own limit on a message. */
const MAX_LENGTH = 40_000;

/** What a command points at. Whether anything has that name is for the caller to find out. */
export interface Named {
  /** Absent when only an id was typed. */
  scope?: KillScope;
  /** The ways to read the name, most literal first. Empty for `all`. */
  spellings: string[];
  /** Set when the name is a mention; the one spelling is then the person's Slack id. */
  mention?: true;
}

export type Command =
  | { kind: "picker" | "help" | "status" }
  | { kind: "kill"; named: Named; reason: string }
  /** Reads as a kill and as something else, such as `all good?`, so the person is asked. */
  | { kind: "unsure"; named: Named; reason: string }
  | { kind: "resume"; named?: Named }
  | { kind: "invalid"; problem: string };

const SCOPES = new Map<string, KillScope>([
  ["run", "run"],
  ["agent", "agent"],
  ["user", "user"],
  ["tool", "tool"],
  ["all", "all"],
  ["everything", "all"],
]);
const VERBS = new Map<string, "help" | "status" | "resume">([
  ["help", "help"],
  ["h", "help"],
  ["status", "status"],
  ["list", "status"],
  ["resume", "resume"],
]);
export const KEYWORDS = ["run", "agent", "user", "tool", "all", "status", "resume", "help"];
const HALT_WORDS = new Set(["halt", "kill", "stop"]);
const REASSURANCES = new Set("good clear ok okay fine well right set done fixed better".split(" "));

/** Reads the text after `/agent-kill`. Pure and total: any text gives a command. */
export function parseCommand(typed: string): Command {
  if (typed.length > MAX_LENGTH) return { kind: "invalid", problem: "That command is too long." };
  const text = unwrap(unescapeSlack(typed)).replace(/^\/agent-kill(\s+|$)/i, "");
  if (text === "") return { kind: "picker" };
  if (text === "?") return { kind: "help" };

  const [word, rest] = firstWord(text);
  const verb = VERBS.get(keyword(word).replace(/\?$/, ""));
  if (verb === "help" || verb === "status") return { kind: verb };
  if (verb === "resume") return parseResume(text, rest);
  if (!HALT_WORDS.has(keyword(word))) return parseKill(text);
  return rest === "" ? { kind: "picker" } : parseKill(rest);
}

function keyword(word: string): string {
  return undecorated(word)
    .toLowerCase()
    .replace(/^[-—–]{1,2}/, "");
}

function parseResume(text: string, rest: string): Command {
  // Resuming lets agents act again, so a question only lists what could be resumed.
  if (rest === "" || text.endsWith("?")) return { kind: "resume" };
  const read = readTarget(rest);
  return "problem" in read ? { kind: "invalid", ...read } : { kind: "resume", named: read.named };
}

function parseKill(text: string): Command {
  const read = readTarget(text);
  if ("problem" in read) return { kind: "invalid", ...read };
  const { named } = read;
  const reason = reasonOf(read.rest);
  if (reason.length > LIMITS.reasonLength) {
    return { kind: "invalid", problem: `A reason has at most ${LIMITS.reasonLength} characters.` };
  }
  return { kind: isDoubtful(named, reason) ? "unsure" : "kill", named, reason };
}

/** Whether the "reason" suggests that the person meant something else: `run 7 resume`, `all clear`. */
function isDoubtful(named: Named, reason: string): boolean {
  if (reason === "?" || VERBS.has(keyword(reason).replace(/\?$/, ""))) return true;
  if (named.scope !== "all") return false;
  return reason.endsWith("?") || REASSURANCES.has(keyword(firstWord(reason)[0]));
}

function readTarget(text: string): { named: Named; rest: string } | { problem: string } {
  const [word, rest] = firstWord(text);
  const scope = SCOPES.get(keyword(word));
  if (scope === "all") return { named: { scope, spellings: [] }, rest };
  if (scope) return readName(scope, rest);

  const [, prefix = "", joined = ""] = /^(-{0,2}[a-z]+)[:=](\S.*)$/is.exec(text) ?? [];
  const joinedScope = SCOPES.get(keyword(prefix));
  if (!joinedScope || joinedScope === "all") return readName(undefined, text);
  const read = readName(joinedScope, joined);
  // `run:7` may be the id itself.
  if (joinedScope === "run" && "named" in read) read.named.spellings.unshift(word);
  return read;
}

function readName(scope: KillScope | undefined, text: string): ReturnType<typeof readTarget> {
  const [word, rest] = firstWord(text);
  const spellings = spellingsOf(word).filter((spelling) => spelling.length <= LIMITS.idLength);
  if (word === "") return { problem: `Say which ${scope}.` };
  if (spellings.length === 0) return { problem: `An id has at most ${LIMITS.idLength} characters.` };

  const person = /^@([UW][A-Z0-9]+)$/.exec(undecorated(word))?.[1];
  if (person && word.includes("<@")) {
    if (scope && scope !== "user") return { problem: `A mention names a user, not a ${scope}.` };
    return { named: { scope: "user", spellings: [person], mention: true }, rest };
  }
  if (scope === "user" && word.startsWith("@") && word.length > 1) spellings.push(undecorated(word).slice(1));
  return { named: { ...(scope && { scope }), spellings: spellings.filter(Boolean) }, rest };
}
