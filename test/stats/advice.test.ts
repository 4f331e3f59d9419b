import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePolicy } from "../../src/policy/load.ts";
import { advise } from "../../src/stats/advice.ts";
import { figuresByRule, figuresOf } from "../../src/stats/figures.ts";
import { percent } from "../../src/stats/wording.ts";

const policyWith = ({ askAbove = 500, limits = "" } = {}) =>
  parsePolicy(`
agents: { support: { tools: [refund, note, wipe] } }
reviews: { default: { channel: C0APPROVALS, users: [U0MEERA] } }
tools:
  refund: { risk: money, args: { order: { type: string }, amount: { type: money, currency: INR, ask_above: ${askAbove} } } }
  note: { risk: write }
  wipe: { risk: destructive }
${limits}`);
const policy = policyWith();

const asked = (...rules) => rules.map((rule) => ({ review: "default", rule }));
const refund = (amount, outcome = "approved", more = {}) => ({
  tool: "refund",
  createdAt: 0,
  asks: asked("amount.ask_above"),
  outcome,
  amounts: [["amount", amount]],
  totals: [],
  editedFields: outcome === "edited" ? ["amount"] : [],
  ...more,
});
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** Spread evenly over (500, 900]. */
const smallRefunds = (count) => times(count, (index) => refund(900 - (index * 400) / count));
const raise = (samples, under = policy) =>
  advise(under, samples).find(({ kind }) => kind === "raise_threshold");

describe("a higher threshold", () => {
  test("is advised up to the amounts that nobody objected to, with the evidence", () => {
    const larger = times(136, (index) =>
      refund(901 + index * 50, index % 10 === 0 ? "rejected" : "approved"),
    );
    expect(raise([...smallRefunds(212), ...larger])).toMatchObject({
      ask_above: 900,
      sample: 212,
      text: "All 212 answered requests with amount up to ₹900 were approved unchanged; ask_above: 900 on amount would remove 61% of cards.",
    });
  });

  test("is not advised on a small sample, and an expiry is no evidence", () => {
    expect(raise(smallRefunds(30))).toBeDefined();
    expect(raise([...smallRefunds(29), ...times(50, () => refund(700, "expired"))])).toBeUndefined();
  });

  test("is not set by one large approval", () => {
    expect(raise([...smallRefunds(100), refund(19_000)]).ask_above).toBe(900);
  });

  test("stays under an edit", () => {
    expect(raise([...smallRefunds(200), refund(700, "edited")]).ask_above).toBe(690);
  });

  test("is not advised again once it was taken", () => {
    expect(raise(smallRefunds(200), policyWith({ askAbove: 900 }))).toBeUndefined();
  });

  test("counts no card that another rule would still ask for", () => {
    const twice = times(50, () =>
      refund(800, "approved", { asks: asked("amount.ask_above", "new customer") }),
    );
    expect(raise([...smallRefunds(50), ...twice]).text).toContain("remove 50% of cards");
  });

  test("names a limit that asks about the same calls, and goes by its running total", () => {
    const limits =
      "limits: [{ name: per order, tools: [refund], sum: args.amount, per: args.order, ask_above: 500 }]";
    const both = { asks: asked("amount.ask_above", "limit: per order") };
    const first = smallRefunds(60).map((sample) => ({ ...sample, ...both }));
    const repeats = times(4, () => refund(600, "approved", { ...both, totals: [["per order", 5000]] }));
    expect(raise([...first, ...repeats], policyWith({ limits })).text).toContain(
      'ask_above: 900 on amount and on the limit "per order" would remove 94% of cards',
    );
  });

  test("never covers an amount that was rejected or edited", () => {
    const objections = fc.array(
      fc.tuple(fc.integer({ min: 501, max: 1200 }), fc.constantFrom("rejected", "edited")),
      {
        maxLength: 3,
      },
    );
    let advised = 0;
    fc.assert(
      fc.property(objections, (pairs) => {
        const advice = raise([
          ...smallRefunds(150),
          ...pairs.map(([amount, outcome]) => refund(amount, outcome)),
        ]);
        if (advice) advised += 1;
        for (const [amount] of pairs) expect(advice?.ask_above ?? 0).toBeLessThan(amount);
      }),
      { seed: 3, numRuns: 200 },
    );
    expect(advised).toBeGreaterThan(50);
  });
});

describe("other advice", () => {
  const other = (tool, outcome, more) => refund(1, outcome, { tool, asks: asked("risk"), ...more });

  test("gives the commonest reasons for many rejections", () => {
    const reasons = [
      ...times(9, (index) => (index % 2 ? "wrong order." : "Wrong  order")),
      ...times(7, () => "duplicate"),
    ];
    const rejected = reasons.map((objection) => other("note", "rejected", { objection }));
    const [advice] = advise(policy, [...rejected, ...times(24, () => other("note", "approved"))]);
    expect(advice.text).toMatch(
      /^40% of 40 requests were rejected, most often for: "Wrong +order" \(9\), "duplicate" \(7\)/,
    );
    expect(advise(policy, rejected)).toEqual([]);
  });

  test("points at frequent edits and expiries", () => {
    const samples = [...times(20, () => refund(600, "edited")), ...times(20, () => refund(600, "expired"))];
    expect(advise(policy, samples).map(({ kind }) => kind)).toEqual(["often_edited", "often_expired"]);
  });

  test("questions a review that only ever approves, unless the tool is destructive", () => {
    const approvals = (tool, count) => times(count, () => other(tool, "approved"));
    expect(advise(policy, approvals("note", 100))).toMatchObject([{ kind: "always_approved", rule: "risk" }]);
    expect(advise(policy, approvals("note", 99))).toEqual([]);
    expect(advise(policy, [...approvals("note", 200), other("note", "rejected")])).toEqual([]);
    expect(advise(policy, approvals("wipe", 200))).toEqual([]);
  });
});

describe("figures", () => {
  test("rates leave out what still waits or was cancelled, and times are by nearest rank", () => {
    const answered = times(20, (index) =>
      refund(600, index < 15 ? "approved" : "rejected", { waitSeconds: index + 1 }),
    );
    const rest = [
      ...times(5, () => refund(600, "expired")),
      refund(600, "pending"),
      refund(600, "cancelled"),
    ];
    expect(figuresOf([...answered, ...rest])).toMatchObject({
      asked: 27,
      approval_rate: 0.6,
      rejection_rate: 0.2,
      expiry_rate: 0.2,
      edit_rate: 0,
      median_seconds: 10,
      p95_seconds: 19,
    });
    expect(figuresOf([])).toMatchObject({ asked: 0, approval_rate: null, median_seconds: null });
  });

  test("a request counts under each rule that asked", () => {
    const rows = figuresByRule("refund", [
      refund(600),
      refund(600, "approved", { asks: asked("amount.ask_above", "vip") }),
    ]);
    expect(rows.map(({ rule, asked }) => [rule, asked])).toEqual([
      ["amount.ask_above", 2],
      ["vip", 1],
    ]);
  });

  test("an exception is never rounded away", () => {
    expect([0, 0.001, 0.999, 1].map(percent)).toEqual(["0%", "<1%", ">99%", "100%"]);
  });
});
