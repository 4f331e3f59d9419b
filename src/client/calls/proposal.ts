import { isDeepStrictEqual } from "node:util";
import type { DecisionAnswer, DecisionRecord, DecisionRequest } from "../../api/contract.ts";
import type { JsonObject } from "../../json/value.ts";
import type { Connection } from "../connection.ts";
import type { RunIdentity } from "../identity.ts";
import { copyArguments } from "./arguments.ts";
import { type Call, resolveSource } from "./call.ts";
import { readRecord } from "./decisions.ts";

/** The requests for one call. They carry the model's arguments, and facts about the ones that would run. */
export class CallProposal<Args> {
  readonly #proposed: JsonObject;
  #subject: JsonObject;
  #facts: JsonObject | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly identity: RunIdentity,
    private readonly call: Call<Args>,
  ) {
    // Copied once: the caller may change its object while a reviewer is thinking.
    this.#proposed = copyArguments(call.args);
    this.#subject = this.#proposed;
  }

  get factsFollowArguments(): boolean {
    return typeof this.call.facts === "function";
  }

  readonly request = async (ready?: DecisionAnswer): Promise<DecisionRequest> => {
    const { call } = this;
    if (ready?.code === "approved" && this.factsFollowArguments) {
      this.#subject = withEdits(this.#proposed, await readRecord(this.connection, ready.id));
    }
    this.#facts = await this.#factsOf(this.#subject);
    return {
      ...this.identity,
      call_id: call.callId,
      tool: call.tool,
      args: this.#proposed,
      facts: this.#facts,
      evidence: await resolveSource(call.evidence, this.#proposed as Args),
      metadata: call.metadata,
    };
  };

  /** False when a claim met an edit that it did not know of, and so was judged on other arguments' facts. */
  async wasJudgedOnItsFacts({ edited, args = {} }: DecisionAnswer): Promise<boolean> {
    if (!edited || !this.factsFollowArguments || isDeepStrictEqual(args, this.#subject)) return true;
    return isDeepStrictEqual(await this.#factsOf(args), this.#facts);
  }

  #factsOf(args: JsonObject): Promise<JsonObject | undefined> {
    return resolveSource(this.call.facts, args as Args) as Promise<JsonObject | undefined>;
  }
}

/** A record's values are masked, so only those that a reviewer changed are taken from it. */
function withEdits(proposed: JsonObject, { args, original_args: before }: DecisionRecord): JsonObject {
  const wasRemoved = (name: string): boolean => Object.hasOwn(before, name) && !Object.hasOwn(args, name);
  return Object.fromEntries([
    ...Object.entries(proposed).filter(([name]) => !wasRemoved(name)),
    ...Object.entries(args).filter(([name, value]) => !isDeepStrictEqual(value, before[name])),
  ]);
}
