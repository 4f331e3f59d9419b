// What every adapter must do. A driver runs its real framework on a `scene`:
//   scene.think(prompt, answered, signal)  the model: gives the calls to make, none to finish
//   scene.refund(args, signal)             the tool
// `start` resolves to the saved state if the run paused; `resume` to whether it went on.
import { expect, test, vi } from "vitest";
import { facts, LARGE, SMALL, until } from "../client/shop.ts";

export const TOKENS = { input: 2000, output: 200 };

export function sceneFor(shop, calls, options = {}) {
  const scene = {
    run: shop.run(),
    options: { facts, modelName: "small", ...options },
    told: "",
    refund: vi.fn(async (args) => `paid ${args.amount_inr}`),
    think: vi.fn(async (prompt, answered) => {
      scene.told = JSON.stringify(prompt);
      return answered ? [] : calls.map((args, index) => ({ id: `call_${index}`, args }));
    }),
    paid: () => scene.refund.mock.calls.map(([args]) => args.amount_inr).sort((a, b) => a - b),
  };
  return scene;
}

export function conformance(shop, driver) {
  const inAnotherProcess = (scene) => ({ ...scene, run: shop.run({ id: scene.run.id }) });

  test("parallel calls get their own cards and answers", async () => {
    const scene = sceneFor(shop, [
      LARGE,
      { ...LARGE, amount_inr: 900 },
      { ...LARGE, amount_inr: 800 },
      SMALL,
    ]);
    const running = driver.start(scene);
    const [edited, rejected, approved] = await shop.cards(scene.run.id, 3);
    await shop.approve(edited, { amount_inr: 1000 });
    await shop.reject(rejected, "Ask for a photo first");
    await shop.approve(approved);
    await running;
    expect(scene.paid()).toEqual([300, 800, 1000]);
    expect(scene.told).toMatch(
      /reviewer edited[^"]*1,200[^"]*1,000[^"]*Do not redo the original[^"]*paid 1000/,
    );
    expect(scene.told).toContain("Ask for a photo first");
    expect((await shop.record(approved.id)).status).toBe("succeeded");
  });

  test("the policy's denials and unusable arguments reach the model", async () => {
    const scene = sceneFor(shop, [
      { ...LARGE, amount_inr: 5000 },
      { ...SMALL, order_id: "A\u0000" },
    ]);
    await driver.start(scene);
    expect(scene.paid()).toEqual([]);
    expect(scene.told).toContain("refund larger than the order");
    expect(scene.told).toContain("Correct the arguments");
  });

  test("a tool's error is recorded as a failure and the run goes on", async () => {
    const scene = sceneFor(shop, [LARGE]);
    scene.refund.mockRejectedValue(new Error("The bank is closed"));
    const running = driver.start(scene);
    const [card] = await shop.cards(scene.run.id);
    await shop.approve(card);
    await running;
    expect((await shop.record(card.id)).status).toBe("failed");
    expect(scene.think).toHaveBeenCalledTimes(2);
  });

  test("a run pauses until every card is answered, and resuming it twice runs each tool once", async () => {
    const scene = sceneFor(shop, [LARGE, { ...LARGE, amount_inr: 900 }, SMALL], { pause: true });
    const saved = await driver.start(scene);
    const [edited, rejected] = await shop.cards(scene.run.id, 2);
    expect(await driver.resume(inAnotherProcess(scene), saved)).toBe(false);
    expect(scene.paid().filter((amount) => amount !== 300)).toEqual([]);

    await shop.approve(edited, { amount_inr: 1000 });
    await shop.reject(rejected, "Ask for a photo first");
    expect(await driver.resume(inAnotherProcess(scene), saved)).toBe(true);
    expect(scene.told).toMatch(/Do not redo the original[^"]*paid 1000/);
    expect(scene.told).toContain("Ask for a photo first");
    expect(scene.told).toContain("paid 300");

    expect(await driver.resume(inAnotherProcess(scene), saved)).toBe(true);
    expect(scene.told).toContain("already run once");
    expect(scene.paid()).toEqual([300, 1000]);
  });

  test("a resumed call is judged on the facts of its edited arguments", async () => {
    const factsOf = ({ args }) => ({
      order: { owner: args.amount_inr === 900 ? "ravi" : "asha", amount_inr: 1200 },
    });
    const scene = sceneFor(shop, [LARGE], { pause: true, facts: factsOf });
    const saved = await driver.start(scene);
    const [card] = await shop.cards(scene.run.id);
    await shop.approve(card, { amount_inr: 900 });
    await driver.resume(inAnotherProcess(scene), saved);
    expect(scene.paid()).toEqual([]);
    expect(scene.told).toContain("asha does not own A100");
  });

  test("token use is charged", async () => {
    const scene = sceneFor(shop, [SMALL]);
    await driver.start(scene);
    expect(await scene.run.step({ costUsd: 0 })).toMatchObject({ steps: 3, spent_usd: 0.0028 });
  });

  test("the step that spends the budget ends the run before its tools", async () => {
    const scene = sceneFor(shop, [], { cost: () => 0.008 });
    scene.think.mockImplementation(async () => [{ id: crypto.randomUUID(), args: SMALL }]);
    await expect(driver.start(scene)).rejects.toThrow();
    expect(scene.run.halted.code).toBe("budget");
    expect(scene.think).toHaveBeenCalledTimes(3);
    expect(scene.paid()).toEqual([300, 300]);
  });

  test("a model that the policy does not price is an error, and its calls do not run", async () => {
    const scene = sceneFor(shop, [SMALL], { modelName: "unpriced" });
    await expect(driver.start(scene)).rejects.toThrow("unpriced");
    expect(scene.paid()).toEqual([]);
  });

  test.each(["think", "refund"])("a kill aborts the run in the middle of %s", async (part) => {
    const scene = sceneFor(shop, [SMALL]);
    let signal: AbortSignal;
    scene[part].mockImplementation((...args) => {
      signal = args.at(-1);
      return new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    });
    await scene.run.step({ costUsd: 0 });
    const ended = expect(driver.start(scene)).rejects.toThrow();
    await until(() => expect(signal?.aborted).toBe(false));
    await shop.kill("run", scene.run.id);
    await ended;
    expect(signal.aborted).toBe(true);
    expect(scene.run.halted.code).toBe("killed");
    expect(scene.think).toHaveBeenCalledOnce();
  });
}
