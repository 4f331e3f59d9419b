// Runs before every tool call, so it imports as little as it can.

import { claim, report } from "../client/calls/decisions.ts";
import { Connection } from "../client/connection.ts";
import { messageOf } from "../client/errors.ts";
import type { JsonObject } from "../json/value.ts";
import { forgetSession, rememberClaim, takeClaim } from "./claims.ts";
import { type HookFlags, parseFlags, USAGE } from "./flags.ts";
import { parseInput, readInput, requestOf, textOf, toolUseOf } from "./input.ts";
import { deny, outputFor } from "./output.ts";

// Claude Code lets the call through on any other failure, its own timeout included.
const EXIT_BLOCK = 2;
const MAX_MARGIN_MS = 5000;

/** `argv` is what follows `countersign hook`. */
export async function runHook(argv: string[]): Promise<void> {
  process.on("uncaughtException", block);
  try {
    const flags = parseFlags(argv);
    if (flags.help) return void process.stdout.write(USAGE);
    const lastResort = setTimeout(block, timeLeft(flags, 1), "no verdict before the hook's timeout");
    const output = await handle(await readInput(), flags);
    clearTimeout(lastResort);
    process.stdout.write(`${JSON.stringify(output)}\n`);
  } catch (error) {
    block(error);
  }
}

async function handle(text: string, flags: HookFlags): Promise<JsonObject> {
  const input = parseInput(text);
  const event = textOf(input, "hook_event_name");
  if (event === "PreToolUse") {
    // Text that is written back unchanged lost nothing in parsing, and that is how Claude Code sends it.
    if (JSON.stringify(input) !== text.trim()) (await import("../mcp/exact-json.ts")).parseExactly(text);
    return beforeTool(input, flags);
  }
  if (event === "PostToolUse") return afterTool(input, "succeeded");
  if (event === "PostToolUseFailure") return afterTool(input, "failed");
  if (event !== "SessionEnd") throw new Error(`the hook does not handle ${event}`);
  forgetSession(textOf(input, "session_id"));
  return {};
}

async function beforeTool(input: JsonObject, flags: HookFlags): Promise<JsonObject> {
  const connection = new Connection();
  const request = requestOf(input, flags.user);
  const patience = new AbortController();
  const giveUp = (): void => patience.abort();
  setTimeout(giveUp, timeLeft(flags, 2)).unref();
  process.once("SIGTERM", giveUp).once("SIGINT", giveUp);
  // It need only be unique, and loading node:crypto takes longer than the request.
  const attempt = `${process.pid}-${Date.now()}-${Math.random()}`;

  const answer = await claim(connection, () => request, attempt, { signal: patience.signal }).catch(
    (error: unknown) => {
      if (error !== patience.signal.reason) throw error;
    },
  );
  if (!answer)
    return deny(
      "This call was not run: no reviewer answered in time. Tell the user, and do not work around it.",
    );
  if (answer.decision === "allow") {
    try {
      rememberClaim(toolUseOf(input), answer.id);
    } catch (error) {
      await report(connection, answer.id, { outcome: "not_run", summary: messageOf(error) });
      throw error;
    }
  }
  return outputFor(answer);
}

/** The tool has run, so a failure here is a warning: blocking would tell the model that it had not. */
async function afterTool(input: JsonObject, outcome: "succeeded" | "failed"): Promise<JsonObject> {
  try {
    const id = takeClaim(toolUseOf(input));
    const summary = typeof input.error === "string" ? input.error : undefined;
    if (id) await report(new Connection(), id, { outcome, summary });
    return {};
  } catch (error) {
    return { systemMessage: `Countersign could not record the call's result: ${messageOf(error)}` };
  }
}

/** Until so many margins before the host's timeout: one to withdraw the card, one to exit. */
function timeLeft({ timeoutMs }: HookFlags, margins: number): number {
  const marginMs = Math.min(MAX_MARGIN_MS, timeoutMs / 8);
  return Math.max(1, timeoutMs - margins * marginMs - process.uptime() * 1000);
}

function block(cause: unknown): never {
  process.stderr.write(`Countersign blocked this call: ${messageOf(cause)}\n`);
  process.exit(EXIT_BLOCK);
}
