import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hashKey } from "../../src/policy/keys.ts";
import { cli } from "../support/cli.ts";
import { KEYS, setUp, shared } from "../support/service.ts";

const path = shared("cases/retail-tasks.jsonl");

/** What should become of a call, from the data alone. The reviewer below rejects refunds over $2,000. */
function expected(user, { args, facts, refund }) {
  if ("order_id" in args && facts?.order.owner !== user) return "denied";
  if ("address1" in args && "user_id" in args && args.user_id !== user) return "denied";
  if (refund > 500) return refund > 2000 ? "rejected" : "approved";
  return "allowed";
}

function tally(outcomes) {
  const counts = {};
  for (const outcome of outcomes) counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}

test.skipIf(!path)(
  "every retail call ends as the data says it should, and the chain verifies",
  async () => {
    const tasks = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
    const example = readFileSync(new URL("../../examples/policies/retail.yaml", import.meta.url), "utf8");
    const policy = `${example.replace("keys: []", `keys: ["${hashKey(KEYS.support)}"]`)}
operators:
  omar: { keys: ["${hashKey(KEYS.omar)}"] }
`;
    const world = await setUp({ policy });
    const { slack } = world;

    async function answerCard(task, refund) {
      const live = (card) =>
        slack.buttonsOf(card).includes("Approve") && slack.textOf(card).includes(`run ${task.id} `);
      const card = await slack.waitFor(() => slack.messages("#approvals").findLast(live), 30_000);
      await slack.click("U0MEERA", card, refund > 2000 ? "Reject" : "Approve");
      if (refund > 2000) {
        await slack.waitFor(() => slack.modal("U0MEERA"));
        await slack.submit("U0MEERA", { Reason: "Too large for me" });
      }
      await slack.waitFor(() => !live(slack.latest(card)), 30_000);
    }

    const outcomes = [];
    for (const task of tasks) {
      for (const [index, { tool, args, facts, refund }] of task.calls.entries()) {
        const request = {
          run_id: task.id,
          call_id: `call_${index}`,
          user: task.user,
          tool,
          args,
          facts: { ...facts, refund },
        };
        let answer = await world.decide(request);
        if (answer.decision === "ask")
          [answer] = await Promise.all([world.decide(request, { wait: 55 }), answerCard(task, refund)]);
        if (answer.decision === "allow") {
          expect(answer.args).toEqual(args);
          await world.result(answer.id, { outcome: "succeeded" });
        }
        outcomes.push(answer.decision === "allow" ? answer.code : answer.status);
      }
    }

    const wanted = tasks.flatMap((task) => task.calls.map((call) => expected(task.user, call)));
    console.info("retail outcomes", tally(outcomes));
    expect(outcomes).toEqual(wanted);
    const { allowed, approved, rejected } = tally(wanted);
    expect(slack.messages("#approvals")).toHaveLength(approved + rejected);
    expect(slack.refusals).toEqual([]);

    const entries = wanted.length + rejected + allowed + 3 * approved;
    const verified = await cli(["audit", "verify"], {
      env: { COUNTERSIGN_URL: world.url, COUNTERSIGN_KEY: KEYS.omar },
    });
    expect(verified).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(entries.toLocaleString("en-US")),
    });
  },
  300_000,
);
