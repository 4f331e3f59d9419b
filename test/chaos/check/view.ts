import { readHeadline } from "../actors/reviewers.ts";

/** What a person has to be able to read on the card of a call that has come to rest. */
const WORDS = {
  claimed: /The agent is running it/,
  succeeded: /Succeeded/,
  failed: /Failed when it ran/,
  not_run: /Not run/,
  denied: /Denied/,
  rejected: /Rejected by/,
  expired: /Expired/,
  cancelled: /Cancelled by a halt|Withdrawn/,
};

/** Every call that people were asked about has a card, and every copy of it shows the stored state. */
export function* checkCards(slack, asked) {
  const byRef = new Map(asked.map((call) => [call.callId, call]));
  const unseen = new Set(byRef.keys());
  for (const card of slack.messages("#approvals")) {
    const text = slack.textOf(card);
    const { ref, amount } = readHeadline(text);
    const call = byRef.get(ref);
    unseen.delete(ref);
    if (!call) yield `a card is about no stored request: ${text.slice(0, 80)}`;
    else if (!WORDS[call.status]?.test(text) || slack.buttonsOf(card).includes("Approve")) {
      yield `${ref} is ${call.status}, and its card says "${card.text}"`;
    } else if (amount !== (call.approval.edits ?? call.args).amount_inr)
      yield `${ref}'s card shows an old amount`;
  }
  for (const ref of unseen) yield `${ref} has no card`;
}

/** Promise 6: the cards, and that no restart lost anything that someone had been told. */
export function* checkView({ history, slack, calls, stories, replicas }) {
  yield* checkCards(
    slack,
    calls.filter(({ approval }) => approval),
  );
  for (const { method, error } of slack.refusals) yield `Slack refused a ${method}: ${error}`;

  const reached = (call, test) => stories.get(call.ref)?.some(test);
  for (const { call, status, answer } of [...history.decisions, ...history.results]) {
    if (status !== 200 || reached(call, ({ id, data }) => id === answer.id && data.status === answer.status))
      continue;
    yield `an agent was told that ${call.ref} is ${answer.status}, and the log has no such entry`;
  }
  for (const { call, status, person } of history.reviews) {
    if (status !== 200 || reached(call, ({ data }) => data.slack_user === person)) continue;
    yield `${person}'s answer to ${call.ref} was acknowledged and lost`;
  }
  const stored = new Map(calls.map((call) => [call.callId, call.status]));
  for (const [ref, story] of stories) {
    const { status } = story.at(-1).data;
    if (stored.get(ref) !== status) yield `${ref} is stored as ${stored.get(ref)}, and ${status} in the log`;
    if (status === "pending" || status === "approved") yield `${ref} never expired`;
  }
  for (const { name, crashes } of replicas)
    for (const words of crashes) yield `replica ${name} exited by itself: ${words}`;
}
