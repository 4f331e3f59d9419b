import { afterAll, beforeAll, expect } from "vitest";
import { openWorld } from "../../support/service.ts";

export const OMAR = "U0OMAR";

/** One service for a file's tests. At the end, Slack has refused none of its payloads. */
export function sharedWorld(options) {
  const world = {};
  beforeAll(async () => {
    Object.assign(world, await openWorld(options));
  });
  afterAll(async () => {
    await world.close();
    expect(world.slack.refusals).toEqual([]);
  });
  return world;
}

/** Does `act`, and resolves to the private message that the person got for it. */
export async function privateAnswer(slack, user, act) {
  const before = slack.ephemerals(user).length;
  await act();
  const isFinal = (message) => !slack.textOf(message).includes("taking longer than usual");
  const message = await slack.waitFor(() => slack.ephemerals(user).slice(before).find(isFinal), 30_000);
  return { message, text: slack.textOf(message) };
}

export function type(slack, text, user = OMAR, options = {}) {
  return privateAnswer(slack, user, () => slack.command(user, text, options));
}

export function press(slack, user, surface, label, options) {
  return privateAnswer(slack, user, () => slack.click(user, surface, label, options));
}

/** The latest message in the channel that shows this text. */
export function posted(slack, channel, text) {
  return slack.waitFor(
    () => slack.messages(channel).findLast((message) => slack.textOf(message).includes(text)),
    30_000,
  );
}

export async function entriesOf(world, type) {
  return (await world.audit()).filter((entry) => entry.type === type);
}
