import type { StandInOptions } from "../types.ts";
import { APP, DEFAULT_CHANNELS, DEFAULT_GROUPS, DEFAULT_PEOPLE, TEAM } from "./defaults.ts";
import type { Channel, Group, Person } from "./types.ts";

const BOT: Person = { id: APP.userId, name: APP.name, bot: true };

export const directChannelId = (user: string): string => `D${user.slice(1)}`;
export const isDirect = (channel: Channel): boolean => channel.id.startsWith("D");
export const teamOf = (person: Person): string => person.teamId ?? TEAM.id;
export const handleOf = (person: Person): string => person.name.toLowerCase().replaceAll(" ", ".");

function byId<T extends { id: string }>(entries: readonly T[]): Map<string, T> {
  return new Map(entries.map((entry) => [entry.id, structuredClone(entry)]));
}

/** The workspace's people, channels and groups. */
export class Directory {
  readonly people: Map<string, Person>;
  readonly channels: Map<string, Channel>;
  readonly groups: Map<string, Group>;

  constructor(options: StandInOptions) {
    this.people = byId(options.people ?? DEFAULT_PEOPLE);
    this.channels = byId(options.channels ?? DEFAULT_CHANNELS);
    this.groups = byId(options.groups ?? DEFAULT_GROUPS);
  }

  /** A person or the app's own bot user. */
  account(id: string): Person | undefined {
    return id === BOT.id ? BOT : this.people.get(id);
  }

  person(id: string): Person {
    const person = this.people.get(id);
    if (!person) throw new Error(`No person "${id}". There are: ${[...this.people.keys()].join(", ")}`);
    return person;
  }

  channelById(id: string): Channel | undefined {
    const listed = this.channels.get(id);
    if (listed) return listed;
    const person = [...this.people.values()].find((entry) => directChannelId(entry.id) === id);
    return person && { id, name: "directmessage", members: [person.id] };
  }

  /** By id, by name, or by the id of the person whose DM it is. */
  findChannel(reference: string): Channel | undefined {
    if (this.people.has(reference)) return this.channelById(directChannelId(reference));
    const name = reference.replace(/^#/, "");
    return this.channelById(reference) ?? [...this.channels.values()].find((entry) => entry.name === name);
  }

  channel(reference: string): Channel {
    const channel = this.findChannel(reference);
    if (channel) return channel;
    const known = [...this.channels.values()].map(({ id, name }) => `${id} #${name}`);
    throw new Error(`No channel "${reference}". There are: ${known.join(", ")}`);
  }

  membersOf(channel: Channel): string[] {
    if (channel.members) return channel.members;
    return [...this.people.values()]
      .filter((person) => !person.deleted && (channel.shared || teamOf(person) === TEAM.id))
      .map((person) => person.id);
  }
}
