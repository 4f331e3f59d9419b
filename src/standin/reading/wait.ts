import type { Workspace } from "../workspace/workspace.ts";
import { textOf } from "./text.ts";

type Truthy<T> = Exclude<T, false | 0 | "" | null | undefined>;

const RECENT = 5;
const CHEAP_MS = 0.5;
const REST_FACTOR = 10;
/** Catches changes that came while a costly predicate rested, and changes made outside the stand-in. */
const POLL_MS = 50;

function describeState(workspace: Workspace): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length === 0
      ? [`${title}: none`]
      : [`${title}:`, ...lines.slice(-RECENT).map((line) => `  ${line}`)];
  const { messages, directory, refusals, traffic } = workspace;
  const ephemerals = [...directory.people.keys()].flatMap((user) => messages.ephemerals(user).slice(-1));
  const shown = [messages.all().slice(-RECENT), ephemerals].map((group) =>
    group.map((message) => {
      const text = textOf(workspace, message).replaceAll("\n", " / ").slice(0, 400);
      return `${message.visibleTo ?? message.channel}: ${text}`;
    }),
  );
  return [
    ...section("Latest messages", shown[0] ?? []),
    ...section("Latest ephemerals", shown[1] ?? []),
    ...section(
      "Refusals",
      refusals.map(({ method, error, details }) => `${method} ${error} ${details.join("; ")}`),
    ),
    ...section(
      "Failed calls",
      traffic.filter(({ error }) => error).map(({ method, error }) => `${method} ${error}`),
    ),
  ].join("\n");
}

export function waitFor<T>(workspace: Workspace, predicate: () => T, timeoutMs = 10_000): Promise<Truthy<T>> {
  // Made here so that its stack points at the test that waited.
  const failure = new Error();
  return new Promise((resolve, reject) => {
    let thrown = "";
    let restUntil = 0;
    const unwatch = workspace.watch(checkIfRested);
    const poll = setInterval(checkIfRested, POLL_MS);
    const timer = setTimeout(() => {
      if (!check()) fail(`Waited ${timeoutMs} ms for ${predicate}${thrown}\n${describeState(workspace)}`);
    }, timeoutMs);
    check();

    function stop(): void {
      unwatch();
      clearInterval(poll);
      clearTimeout(timer);
    }

    // A predicate that reads thousands of messages must not run in full after each one that arrives.
    function checkIfRested(): void {
      const start = performance.now();
      if (start < restUntil) return;
      check();
      const cost = performance.now() - start;
      if (cost > CHEAP_MS) restUntil = start + cost * REST_FACTOR;
    }

    function fail(message: string): void {
      stop();
      failure.message = message;
      reject(failure);
    }

    function check(): boolean {
      try {
        const result = predicate();
        if (!result) return false;
        // A promise is always truthy, so the wait would pass without having checked anything.
        if (result instanceof Promise) fail("waitFor needs a synchronous predicate");
        stop();
        resolve(result as Truthy<T>);
        return true;
      } catch (error) {
        thrown = `\nIt last threw: ${error}`;
        return false;
      }
    }
  });
}
