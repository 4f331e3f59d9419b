import assert from "node:assert/strict";
import { KEYS } from "../../test/support/shop.ts";
import { newId, note, several } from "./inputs.ts";
import { built } from "./programs.ts";

export async function agents({ service, scale, time }) {
  const { Countersign } = await built("client/index.js");
  // Loaded here, since the frameworks take seconds that the other parts need not wait.
  const { FRAMEWORKS } = await import("./frameworks.ts");
  const countersign = new Countersign({ url: service.url, key: KEYS.support });

  const save = countersign.run().tool("save_note", () => "saved");
  const oneCall = { size: `${scale} KB`, samples: 90, before: () => note(scale) };
  await time("Client: decide, run and report", oneCall, async (args) =>
    assert.equal((await save(args)).result, "saved"),
  );

  const turns = 5 * scale;
  const script = () => several(turns, () => ({ id: newId("call"), args: note(1) }));
  for (const [framework, play] of Object.entries(FRAMEWORKS)) {
    const playAll = async (calls, run) => {
      let saved = 0;
      await play(calls, () => `saved ${++saved}`, run);
      assert.equal(saved, turns);
    };
    const runs = [];
    const options = { size: `${turns} turns`, samples: scale === 1 ? 6 : 1, before: script, bare: playAll };
    await time(`${framework} run`, options, async (calls) => {
      const run = countersign.run({ user: "asha" });
      runs.push(run);
      await playAll(calls, run).finally(() => run.end());
    });
    for (const { id } of runs) await assertDecided(service, id, turns);
  }
  countersign.close();
}

/** A tool that ran without being asked about would look fast. */
export async function assertDecided(service, runId, calls) {
  assert.equal((await service.audit(runId)).filter(({ type }) => type === "decision").length, calls);
}
