import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../client/errors.ts";
import { Conversation, type SupportAgent } from "./agent.ts";
import { SCENES, type Scene } from "./scenes.ts";

/** The next scene starts after this long even if nobody has answered. The earlier one keeps waiting. */
const PATIENCE_MS = 50_000;
const READING_MS = 7000;

type Pause = (ms: number, signal: AbortSignal) => Promise<unknown>;

/** Plays the scenes, each as a run of its own. */
export class Tour {
  readonly #playing = new Set<Promise<void>>();
  #runs = 0;

  constructor(private readonly agent: SupportAgent) {}

  /** Resolves when the scene has ended, however it did. */
  play(scene: Scene): Promise<void> {
    const playing = this.#perform(scene).finally(() => this.#playing.delete(playing));
    this.#playing.add(playing);
    return playing;
  }

  /** Goes round and round until the agent's signal fires. */
  async repeat(pause: Pause = (ms, signal) => sleep(ms, undefined, { signal })): Promise<void> {
    const { signal } = this.agent;
    const wait = (ms: number): Promise<unknown> => pause(ms, signal).catch(() => {});
    for (;;) {
      for (const scene of SCENES) {
        if (signal.aborted) return;
        await Promise.race([this.play(scene), wait(PATIENCE_MS)]);
        await wait(READING_MS);
      }
    }
  }

  async ended(): Promise<void> {
    await Promise.all(this.#playing);
  }

  async #perform(scene: Scene): Promise<void> {
    this.#runs += 1;
    const talk = new Conversation(this.agent, `run-${this.#runs}`, scene.user);
    if (this.#runs > 1) this.agent.print("");
    this.agent.print(`── ${SCENES.indexOf(scene) + 1} of ${SCENES.length}: ${scene.title}`);
    try {
      await scene.play(talk, `A${99 + this.#runs}`);
    } catch (error) {
      if (this.agent.signal.aborted) return;
      talk.say(
        talk.halted
          ? "🛑 The run is halted, so the agent stops."
          : `Failed, so nothing ran: ${messageOf(error)}`,
      );
    } finally {
      talk.end();
    }
  }
}
