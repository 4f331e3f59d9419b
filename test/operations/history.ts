// A short history that leaves every kind of record behind, and what must still be true of it afterwards.
// It serves the backups and the fixtures. Fixtures of earlier versions go through `expectIntact` too.
import { expect } from "vitest";
import { note, refund } from "../support/shop.ts";
import { checkpointOf, verify, withLimit } from "./deployment.ts";

export function historyPolicy(policy) {
  withLimit(policy);
  policy.agents.billing.budget = { run: { steps: 3 } };
  policy.reviews.finance = {
    channel: "C0SECURITY",
    users: ["U0MEERA", "U0OMAR"],
    quorum: 2,
    expires_after: "1h",
  };
  policy.tools.delete_account.review = "finance";
}

const step = (n) => ({ step_id: `step_${n}`, model: "small", input_tokens: 2000, output_tokens: 200 });
const onOrder = (order_id, amount_inr, rest) =>
  refund(amount_inr, { args: { order_id, amount_inr }, ...rest });

export async function makeHistory(replica, slack) {
  const evidence = [{ label: "Customer's message", text: 'Caf\u00e9 \u{1F4B8}\t"quoted" \\ it\'s\nbroken' }];
  const requests = {
    pending: onOrder("A100", 1000, { evidence }),
    edited: onOrder("A200", 1200),
    claimed: onOrder("A300", 400),
    succeeded: onOrder("A300", 400),
    rejected: onOrder("A400", 900),
    killed: onOrder("A500", 800, { run_id: "run-killed" }),
    voted: note({ tool: "delete_account", args: { account: "asha" } }),
  };
  const ids = {};
  for (const [name, request] of Object.entries(requests)) {
    // The tests that read this history make call ids of their own.
    request.call_id = name;
    ids[name] = (await replica.decide(request)).id;
  }
  const card = await slack.waitFor(
    () => slack.messages("#approvals").find((message) => slack.textOf(message).includes("A100")),
    30_000,
  );
  await replica.review(ids.edited, { action: "edit", args: { amount_inr: 700 } });
  await replica.review(ids.rejected, { action: "reject", reason: "Not this order" });
  await replica.review(ids.voted);
  await replica.result(ids.succeeded, { outcome: "succeeded", summary: "Refunded" });
  const kill = await replica.kill("run", "run-killed");
  for (const n of [1, 2]) await replica.step("run-metered", step(n), "billing");
  const { checkpoint, public_key } = await checkpointOf(replica);
  return { requests, ids, card, killId: kill.id, checkpoint, publicKey: public_key };
}

export async function expectIntact(replica, slack, { requests, ids, card, killId, checkpoint, publicKey }) {
  const again = (name) => replica.decide(requests[name]);
  expect(await replica.record(ids.pending)).toMatchObject({
    status: "pending",
    evidence: requests.pending.evidence,
  });
  expect(await again("pending")).toMatchObject({ id: ids.pending, decision: "ask" });
  expect(await replica.decide(onOrder("A100", 201))).toMatchObject({ code: "limit" });
  await slack.click("U0MEERA", card, "Approve");
  expect(await replica.decide(requests.pending, { wait: 30 })).toMatchObject({ decision: "allow" });

  expect(await again("edited")).toMatchObject({ decision: "allow", edited: true, args: { amount_inr: 700 } });
  expect(await again("claimed")).toMatchObject({ code: "already_claimed", status: "claimed" });
  expect(await again("succeeded")).toMatchObject({ code: "already_claimed", status: "succeeded" });
  expect(await again("rejected")).toMatchObject({ code: "rejected" });
  await replica.review(ids.voted, undefined, "omar");
  expect(await again("voted")).toMatchObject({ decision: "allow" });

  expect(await replica.decide(onOrder("A300", 401))).toMatchObject({ code: "limit" });
  await replica.result(ids.claimed, { outcome: "not_run" });
  expect(await replica.decide(onOrder("A300", 401))).toMatchObject({ decision: "allow" });

  expect(await replica.decide(note({ run_id: "run-killed" }))).toMatchObject({ code: "killed" });
  await replica.resume(killId);
  expect(await replica.decide(note({ run_id: "run-killed" }))).toMatchObject({ decision: "allow" });
  expect(await again("killed")).toMatchObject({ decision: "deny", status: "cancelled" });

  expect(await replica.step("run-metered", step(2), "billing")).toMatchObject({ steps: 2 });
  await replica.step("run-metered", step(3), "billing");
  expect(await replica.step("run-metered", step(4), "billing")).toMatchObject({ code: "budget" });

  await replica.decide(onOrder("A600", 600));
  await slack.waitFor(
    () => slack.messages("#approvals").some((message) => slack.textOf(message).includes("A600")),
    30_000,
  );
  const verified = await verify(replica, "--public-key", publicKey, "--checkpoint", checkpoint);
  expect(verified).toMatchObject({ code: 0, stderr: "" });
}
