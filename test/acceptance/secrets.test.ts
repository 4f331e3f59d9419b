import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { rowsOf } from "../../src/db/database.ts";
import { CARD, KEYS as FAKE, JWT, OTHER_CARD } from "../guard/fakes.ts";
import { KEYS, note, refund, setUp } from "../support/service.ts";

const SECRETS = [CARD, OTHER_CARD, FAKE.openai, FAKE.github, FAKE.stripe, JWT];
const prose = `card ${CARD}, keys ${FAKE.openai} and ${FAKE.github}, Authorization: Bearer ${JWT}`;

async function dump({ orm }) {
  const tables = await rowsOf(orm, sql`select tablename from pg_tables where schemaname = current_schema()`);
  const rows = await Promise.all(
    tables.map(({ tablename }) => rowsOf(orm, sql`select t::text from ${sql.identifier(tablename)} t`)),
  );
  return JSON.stringify(rows);
}

function withPayments(policy) {
  policy.agents.support.tools.push("pay");
  policy.tools.pay = {
    risk: "write",
    summary: "Charge {args.card} for {user}: {facts.why}",
    args: {
      card: { type: "string", exempt: ["credit_card"], editable: true },
      memo: { type: "string", editable: true },
    },
    rules: [{ deny: "args.memo == 'no'", reason: "not {args.card}" }],
  };
  policy.limits = [
    { name: "charges per card", tools: ["pay"], per: "args.card", ask_above: 0, deny_above: 5 },
  ];
}

const pay = (memo, rest) => note({ run_id: "pay", tool: "pay", args: { card: CARD, memo }, ...rest });

test("a secret sent down every path is stored and shown nowhere", async () => {
  const world = await setUp({ policy: withPayments });
  const { slack } = world;
  const said = [];
  const hear = (answer) => said.push(answer) && answer;

  const args = { text: prose, [FAKE.openai]: [{ number: Number(OTHER_CARD) }] };
  const blocked = hear(await world.decide(note({ call_id: "call_7", args })));
  expect(blocked).toMatchObject({
    code: "guard",
    reason: expect.stringMatching(/^Unsafe tool call proposed \[call_7: note\.arguments\.text/),
  });
  hear(await world.decide(note({ tool: FAKE.openai })));
  hear(
    await world.decide(
      note({
        run_id: FAKE.openai,
        call_id: CARD,
        user: OTHER_CARD,
        parent_run_id: FAKE.github,
        attempt: JWT,
      }),
    ),
  );
  hear(await world.step(FAKE.github, { step_id: CARD, model: FAKE.openai, cost_usd: 0.01 }));
  hear(await world.decide(pay("no")));
  hear(
    await world.decide(
      refund(100, { run_id: "facts", facts: { order: { owner: CARD, amount_inr: Number(CARD) } } }),
    ),
  );

  const carried = {
    facts: { why: prose },
    evidence: [{ label: CARD, text: prose }],
    metadata: { [CARD]: prose },
  };
  const request = pay("first", carried);
  const asked = hear(await world.decide(request));
  const card = await slack.waitFor(() => slack.messages("#approvals")[0]);
  expect(slack.textOf(card)).toContain("[credit_card]");
  expect(hear(await world.review(asked.id, { action: "edit", args: { memo: prose } }))).toMatchObject({
    code: "guard",
    field: "memo",
  });
  expect(hear(await world.review(asked.id, { action: "edit", args: { card: "1" } }))).toMatchObject({
    code: "not_editable",
  });
  hear(await world.review(asked.id, { action: "edit", args: { [FAKE.openai]: 1 } }));
  hear(await world.review(asked.id, { action: "edit", args: { memo: "second" } }));
  // The one place where it has to appear: a mask must never be what runs.
  expect((await world.decide(request)).args).toEqual({ card: CARD, memo: "second" });
  hear(await world.result(asked.id, { outcome: "failed", summary: prose }));

  const [rejected, withdrawn] = [await world.decide(pay("third")), await world.decide(pay("fourth"))];
  hear(await world.review(rejected.id, { action: "reject", reason: prose }));
  hear((await world.http("POST", `/v1/decisions/${withdrawn.id}/cancel`, { body: { reason: prose } })).body);
  await world.http("POST", "/v1/decisions", { body: `{"args": ${prose}` });
  await slack.command("U0SAM", `run ${FAKE.openai} ${prose}`);
  await slack.command("U0OMAR", `run ${FAKE.stripe} ${prose}`);
  await slack.command("U0OMAR", `${FAKE.openai} ${prose}`);
  await slack.command("U0OMAR", `run pay ${prose}`);
  expect(hear(await world.kill("run", FAKE.openai, { reason: prose })).matched).toBe(true);
  expect((await world.decide(note({ run_id: FAKE.openai }))).code).toBe("killed");
  await slack.waitFor(
    () => slack.messages("#on-call").length === 2 && /failed/i.test(slack.textOf(slack.latest(card))),
  );

  const places = {
    database: await dump(world.core.db),
    logs: world.logs.join(""),
    slack: JSON.stringify(slack.traffic.map(({ args }) => args)),
    answers: JSON.stringify(said),
  };
  expect(places.database).toContain("[api_key]");
  for (const [place, text] of Object.entries(places)) {
    const positions = [...SECRETS, KEYS.support, KEYS.omar].map((secret) => text.indexOf(secret.slice(-14)));
    const found = positions.filter((at) => at >= 0).map((at) => text.slice(Math.max(0, at - 200), at + 20));
    expect({ place, found }).toEqual({ place, found: [] });
  }
  expect(places.logs).not.toContain("second");
});

test("under log, the call goes to people with a warning, and runs unchanged", async () => {
  const world = await setUp({
    policy(policy) {
      policy.guard = { action: "log", entities: ["phone"] };
      policy.agents.billing.guard = { action: "block" };
      policy.tools.note.otherwise = "ask";
    },
  });
  const request = note({ args: { text: "call +44 20 7946 0958" } });
  const { id } = await world.decide(request);
  const card = await world.slack.waitFor(() => world.slack.messages("#approvals")[0]);
  expect(world.slack.textOf(card)).toMatch(/⚠.*phone/s);
  expect(world.slack.textOf(card)).not.toContain("7946");
  await world.review(id);
  expect(await world.decide(request)).toMatchObject({
    decision: "allow",
    args: request.args,
    findings: [{ type: "pii", detail: "phone" }],
  });
  expect((await world.decide(request, { key: "billing" })).code).toBe("guard");
  expect((await world.decide(note({ args: { text: CARD } }))).code).toBe("guard");
});
