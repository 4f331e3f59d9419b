import type { Policy, Roster } from "../../policy/types.ts";
import { PLACEHOLDER_REVIEWER } from "../starter.ts";
import { type Finding, failure, ok, warning } from "./finding.ts";
import { slackFailure, type WorkspaceView } from "./workspace.ts";

type Check<Found> = AsyncGenerator<Finding, Found>;
type Team = Roster & { channel: string; quorum: number };

/** Slack allows about 100 look-ups a minute, so a large group is judged by its first people. */
const MOST_LOOKED_UP = 30;

export async function* checkPeople(slack: WorkspaceView, policy: Policy): Check<void> {
  const people = new PeopleCheck(slack);
  for (const review of policy.reviews.values()) yield* people.team(`Review ${review.name}`, review);
  if (policy.onCall) yield* people.team("On-call", { ...policy.onCall, quorum: 1 });
  else yield warning("Nobody is on call, so nobody can use /agent-kill", "Add `on_call` to the policy.");

  for (const { name, owner, budget } of policy.agents.values()) {
    const role = `Owner of agent ${name}`;
    if (owner && (yield* people.person(role, owner))) yield ok(`${role}: ${owner}`);
    if (!owner && Object.values(budget).some(Boolean))
      yield warning(`Agent ${name} has a budget and no owner to tell`, "Give it an `owner` in the policy.");
  }

  for (const { name, slackUser, email } of policy.operators.values()) {
    const role = `Operator ${name}`;
    // An operator with neither, such as a monitoring system, is not meant to review.
    const user = slackUser ?? email;
    if (user && (yield* people.person(role, user))) yield ok(`${role}: ${user}`);
  }
}

class PeopleCheck {
  readonly #reported = new Set<string>();

  constructor(private readonly slack: WorkspaceView) {}

  /** Returns their id if they can act. Each person's fault is reported once. */
  async *person(role: string, user: string): Check<string | undefined> {
    let fault: Finding;
    try {
      const { id, barred } = await this.slack.account(user);
      if (!barred) return id;
      fault = failure(`${role}: ${user} would be told "${barred}"`, "Name someone else in the policy.");
    } catch (error) {
      const fix =
        user === PLACEHOLDER_REVIEWER
          ? `Replace each ${user} in the policy with your address in Slack.`
          : "Use the address in their Slack profile, or the id from Copy member ID there.";
      fault = slackFailure(`${role}: Slack does not find ${user}`, error, fix);
    }
    if (!this.#reported.has(user)) yield fault;
    this.#reported.add(user);
    return undefined;
  }

  async *team(role: string, { users, groups, channel, quorum }: Team): Check<void> {
    const able = new Set<string>();
    for (const user of users) {
      const id = yield* this.person(role, user);
      if (id) able.add(id);
    }
    // Where the channel cannot be read, its own check has said so.
    const members = await this.slack.membersOf(channel).catch(() => undefined);
    const present = (): number => [...able].filter((id) => members?.has(id) ?? true).length;
    for (const group of groups) {
      for (const id of (yield* this.#group(role, group)).slice(0, Math.max(MOST_LOOKED_UP, quorum))) {
        if (present() >= quorum) break;
        const account = await this.slack.account(id).catch(() => undefined);
        if (account && !account.barred) able.add(id);
      }
    }

    if (able.size < quorum) {
      const fix = quorum > 1 ? "List more people, or lower `quorum`." : "List someone who can act in Slack.";
      yield failure(`${role} needs ${quorum} and has ${able.size} who can answer`, fix);
    } else if (present() < quorum) {
      yield warning(`${role} has too few of its people in ${channel}`, "Invite them to the channel.");
    } else {
      yield ok(`${role} has enough people who can answer`);
    }
  }

  async *#group(role: string, named: string): Check<string[]> {
    try {
      const id = await this.slack.directory.groupId(named);
      const group = (await this.slack.groups()).find((found) => found.id === id);
      if (group?.users?.length) return group.users;
      yield group
        ? warning(`${role}: the user group ${named} is empty`, "Add people to it in Slack.")
        : failure(`${role}: there is no user group ${named}`, "Create or enable it, or correct the policy.");
    } catch (error) {
      yield slackFailure(
        `${role}: cannot read the user group ${named}`,
        error,
        "List the people under `users`.",
      );
    }
    return [];
  }
}
