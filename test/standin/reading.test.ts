import fc from "fast-check";
import { expect, it } from "vitest";
import { mrkdwn, open, plain, post, refusalOf, richText, section } from "./harness.ts";
import { MARKUP, sampleCard } from "./sample-card.ts";

const messageOf = (...blocks) => ({ type: "message", text: "", blocks });

it("reads a card as a person would", async () => {
  const { slack, client } = await open();
  const card = await post(client, slack, sampleCard);
  expect(slack.textOf(card).split("\n")).toEqual([
    "💸 Refund ₹1,200 on order A100",
    "support asks for @Asha. Over ₹400 ask_above: @finance decides.",
    ...["Tool", "refund_order", "Run", "run-7f3a"],
    ...["Customer's message", "The laptop arrived cracked.", MARKUP],
    ...["1. @Kiran in #audit", "2. @security @here", "3. 🔒Policy", "4. 2023-11-14"],
    "[Approve] [Edit] [Reject]",
    "Expires Nov 14, 2023 at 10:13 PM 1 of 2",
  ]);
  expect(slack.buttonDetailsOf(card)[0]).toMatchObject({ style: "primary", confirm: "It pays now." });
});

it.each([
  ["snake_case_name and 2*3*4", "snake_case_name and 2*3*4"],
  ["&amp;lt; &lt;!here&gt;", "&lt; <!here>"],
  ["a\n```\n*b*\n```\n> c", "a\n*b*\nc"],
  ["<!date^1700000000^{date_pretty}, {ago}|x>", "yesterday, 1 day ago"],
  ["<!date^1700000000^{nonsense}|fallback>", "fallback"],
])("reads the mrkdwn %j", async (source, seen) => {
  const { slack } = await open({ now: () => 1_700_086_400_000 });
  expect(slack.textOf(messageOf(section(source)))).toBe(seen);
});

it("shows plain text and rich text exactly, whatever they hold", async () => {
  const { slack } = await open();
  const pieces = fc.constantFrom("<!here>", "*", "`", "&amp;", ":x:", "@sam", "\n", "😀", " ", "a");
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (text) => {
      const literal = { type: "section", text: { ...plain(text), emoji: false } };
      expect(slack.textOf(messageOf(literal, richText({ type: "text", text })))).toBe(`${text}\n${text}`);
    }),
    { seed: 1 },
  );
});

it("finds a mention in mrkdwn, whatever markup surrounds it", async () => {
  const { slack } = await open();
  const noise = fc.string({ unit: fc.constantFrom("*", "_", "~", "`", "```", "<", ">", "\n", " ", "a") });
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      expect(slack.textOf(messageOf(section(`${before}<@U0SAM>${after}`)))).toContain("@Sam");
    }),
    { seed: 1, numRuns: 500 },
  );
});

const safe = { parse: "none", unfurl_links: false, unfurl_media: false };
const loose = (text) => ({ type: "section", text: mrkdwn(text, false) });

it.each([
  ["a mention in code", [section("`<!channel>`")], safe, [{ kind: "broadcast", target: "channel" }]],
  ["a labelled link", [section("<https://a.example|ok>")], safe, [{ kind: "link", unfurls: false }]],
  ["a link that unfurls", [section("<https://a.example>")], { unfurl_links: false }, [{ unfurls: true }]],
  [
    "bare words",
    [loose("@here #audit www.a.example")],
    safe,
    [{ target: "here" }, { target: "C0AUDIT" }, { kind: "link" }],
  ],
  ["nothing when verbatim", [section("@here https://a.example &lt;@U0SAM&gt;")], safe, []],
  ["the top-level text", [section("a")], { ...safe, text: "<@U0SAM> @here" }, [{ target: "U0SAM" }]],
  ["a parsed top-level text", [section("a")], { text: "@finance" }, [{ kind: "group", target: "S0FINANCE" }]],
])("pings: %s", async (_name, blocks, args, pings) => {
  const { slack, client } = await open();
  await post(client, slack, blocks, args);
  expect(slack.pings).toMatchObject(pings);
});

it("counts only the pings that an update adds", async () => {
  const { slack, client } = await open();
  const { channel, ts } = await post(client, slack, [section("<@U0SAM>")]);
  await client.chat.update({ channel, ts, text: "a", blocks: [section("<@U0SAM> <@U0OMAR>")] });
  expect(slack.pings.map(({ target }) => target)).toEqual(["U0SAM", "U0OMAR"]);
});

it("explains a wait that runs out, and refuses one that could not fail", async () => {
  const { slack, client } = await open();
  await post(client, slack, [section("The only card")]);
  await refusalOf(post(client, slack, [section("")]));
  await expect(slack.waitFor(() => slack.messages()[1].text, 10)).rejects.toThrow(
    /slack.messages\(\)\[1\].*last threw.*The only card.*invalid_blocks/s,
  );
  await expect(slack.waitFor(async () => false)).rejects.toThrow("synchronous");
});
