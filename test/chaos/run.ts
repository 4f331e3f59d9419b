import { violationsIn } from "./check/checks.ts";
import { gather, settle } from "./check/evidence.ts";
import { coverageOf } from "./coverage.ts";
import { drive } from "./drive.ts";
import { setStage } from "./stage/stage.ts";

/** One fault run. It ends what it started however it ends itself, also when `signal` aborts. */
export async function faultRun({ seed, calls, faults, minutes, ref, patches, signal, progress = () => {} }) {
  const undoings = [];
  const aborted = new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
  aborted.catch(() => {});

  async function play(stage) {
    const started = performance.now();
    await drive(stage, { calls, faults, minutes, progress });
    const seconds = { "under load": Math.round((performance.now() - started) / 1000) };
    progress("waiting for expiries and cards");
    seconds.settling = Math.round((await settle(stage)) / 1000);
    const evidence = await gather(stage);
    return {
      violations: violationsIn(evidence),
      coverage: { seconds, ...coverageOf(evidence, stage.client.statuses) },
      evidence,
    };
  }

  try {
    const stage = await setStage({ seed, ref, patches }, (undo) => undoings.unshift(undo));
    signal?.throwIfAborted();
    return await Promise.race([play(stage), aborted]);
  } finally {
    for (const undo of undoings) await undo();
  }
}
