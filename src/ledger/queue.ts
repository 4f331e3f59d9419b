import { Refusal } from "../errors.ts";
import type { Command } from "./books.ts";

const LANE = { jobs: 16_384, weight: 64 * 1024 * 1024 };
const BATCH = { jobs: 256, weight: 4 * 1024 * 1024 };
/** How many jobs a lane gives before the next has its turn. */
const TURN = 16;

export interface Job {
  command: Command<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

type Lane = { jobs: Job[]; weight: number };

/** Bounded lane by lane, so that a flood from one agent neither fills nor delays the others'. */
export class Queue {
  /** In the order of their next turns. */
  readonly #lanes = new Map<string, Lane>();
  size = 0;

  add(job: Job): void {
    const { lane: name, weight = 0 } = job.command;
    let lane = this.#lanes.get(name);
    if (!lane) {
      lane = { jobs: [], weight: 0 };
      this.#lanes.set(name, lane);
    }
    if (lane.jobs.length >= LANE.jobs || lane.weight >= LANE.weight) {
      throw new Refusal("unavailable", "Too many requests are queued. Try again shortly.");
    }
    lane.jobs.push(job);
    lane.weight += weight;
    this.size += 1;
  }

  take(): Job[] {
    const batch: Job[] = [];
    let weight = 0;
    while (batch.length < BATCH.jobs && weight < BATCH.weight) {
      const name = this.#lanes.has("urgent") ? "urgent" : this.#lanes.keys().next().value;
      const lane = name === undefined ? undefined : this.#lanes.get(name);
      if (name === undefined || !lane) break;
      for (const job of lane.jobs.splice(0, TURN)) {
        batch.push(job);
        weight += job.command.weight ?? 0;
        lane.weight -= job.command.weight ?? 0;
      }
      this.#lanes.delete(name);
      if (lane.jobs.length > 0) this.#lanes.set(name, lane);
    }
    this.size -= batch.length;
    return batch;
  }
}
