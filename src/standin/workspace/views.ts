import { randomUUID } from "node:crypto";
import { SlackError } from "../api/slack-error.ts";
import { withIds } from "../blocks/ids.ts";
import type { ViewInput } from "../blocks/schema.ts";
import { type Control, controlsOf } from "../reading/controls.ts";
import type { View } from "./types.ts";

const MODAL_STACK_LIMIT = 3;

/** What each control of a view holds, by `Control.key`: its text, or the values of its chosen options. */
export type Entries = Map<string, string[]>;

/** Each person's stack of modals and Home, with what they have typed. */
export class ViewStore {
  private readonly views = new Map<string, View>();
  private readonly entries = new Map<string, Entries>();
  private readonly stacks = new Map<string, string[]>();
  private readonly homes = new Map<string, string>();

  get(id: string | undefined): View | undefined {
    return id === undefined ? undefined : this.views.get(id);
  }

  top(user: string): View | undefined {
    return this.get(this.stacks.get(user)?.at(-1));
  }

  home(user: string): View | undefined {
    return this.get(this.homes.get(user));
  }

  entriesOf(view: View): Entries {
    return this.entries.get(view.id) ?? new Map();
  }

  open(user: string, input: ViewInput): View {
    this.clear(user);
    return this.push(user, input);
  }

  push(user: string, input: ViewInput): View {
    const stack = this.stacks.get(user) ?? [];
    if (stack.length >= MODAL_STACK_LIMIT) throw new SlackError("push_limit_reached");
    const view = this.create(user, input, stack);
    this.stacks.set(user, [...stack, view.id]);
    return view;
  }

  publish(user: string, input: ViewInput): View {
    const current = this.home(user);
    const view = current ? this.update(current, input) : this.create(user, input, []);
    this.homes.set(user, view.id);
    return view;
  }

  update(place: Pick<View, "id" | "user" | "root_view_id" | "previous_view_id">, input: ViewInput): View {
    const { id, user, root_view_id, previous_view_id } = place;
    const view: View = {
      ...input,
      id,
      user,
      root_view_id,
      previous_view_id,
      blocks: withIds(input.blocks),
      callback_id: input.callback_id ?? "",
      private_metadata: input.private_metadata ?? "",
      hash: randomUUID(),
    };
    // As in Slack, an input that keeps its ids keeps its content and ignores a new initial value.
    const held = this.entriesOf(view);
    const entry = ({ key, initial }: Control): [string, string[]] => [key, held.get(key) ?? initial];
    this.entries.set(id, new Map(controlsOf(view.blocks).map(entry)));
    this.views.set(id, view);
    return view;
  }

  close({ id, user }: Pick<View, "id" | "user">): void {
    const others = (this.stacks.get(user) ?? []).filter((other) => other !== id);
    this.stacks.set(user, others);
    this.views.delete(id);
    this.entries.delete(id);
  }

  clear(user: string): void {
    for (const id of this.stacks.get(user) ?? []) this.close({ id, user });
  }

  private create(user: string, input: ViewInput, below: string[]): View {
    const id = `V${randomUUID().slice(-12).toUpperCase()}`;
    return this.update(
      { id, user, root_view_id: below[0] ?? id, previous_view_id: below.at(-1) ?? null },
      input,
    );
  }
}
