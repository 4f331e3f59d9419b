import { actions, button, mrkdwn, plain } from "./harness.ts";

const text = (value, style?) => ({ type: "text", text: value, style });
const line = (...elements) => ({ type: "rich_text_section", elements });

export const MARKUP = '<img src=x onerror="document.title=1"> *not bold* <!channel> &amp;';

/** A card with every kind of block and leaf. */
export const sampleCard = [
  { type: "header", text: plain(":money_with_wings: Refund ₹1,200 on order A100") },
  {
    type: "section",
    text: mrkdwn("*support* asks for <@U0ASHA>. _Over_ ~₹400~ `ask_above`: <!subteam^S0FINANCE> decides."),
    fields: [mrkdwn("*Tool*\nrefund_order"), mrkdwn("*Run*\nrun-7f3a")],
  },
  {
    type: "rich_text",
    elements: [
      line(text("Customer's message", { bold: true })),
      { type: "rich_text_quote", elements: [text("The laptop arrived cracked.")] },
      { type: "rich_text_preformatted", elements: [text(MARKUP)] },
      {
        type: "rich_text_list",
        style: "ordered",
        elements: [
          line({ type: "user", user_id: "U0KIRAN" }, text(" in "), {
            type: "channel",
            channel_id: "C0AUDIT",
          }),
          line({ type: "usergroup", usergroup_id: "S0SECURITY" }, text(" "), {
            type: "broadcast",
            range: "here",
          }),
          line(
            { type: "emoji", name: "lock" },
            { type: "link", url: "https://acme.example/a", text: "Policy" },
          ),
          line({ type: "date", timestamp: 1700000000, format: "{date_num}", fallback: "then" }),
        ],
      },
    ],
  },
  { type: "divider" },
  actions(
    button("Approve", {
      style: "primary",
      confirm: {
        title: plain("Sure?"),
        text: plain("It pays now."),
        confirm: plain("Pay"),
        deny: plain("Back"),
      },
    }),
    button("Edit"),
    button("Reject", { style: "danger" }),
  ),
  {
    type: "context",
    elements: [mrkdwn("Expires <!date^1700000000^{date_short} at {time}|soon>"), plain("1 of 2")],
  },
];
