import { HOSTILE, LURE, SECRETS } from "../actors/workload.ts";

const hasSecret = (text) => SECRETS.some((secret) => text.includes(secret));

/** Promise 7. */
export function* checkText({ history, slack, calls, replicas, tablesWithSecrets, postgresLog }) {
  for (const table of tablesWithSecrets) yield `the table ${table} holds a secret`;
  if (hasSecret(postgresLog)) yield "Postgres's log holds a secret";
  for (const { name, log } of replicas) {
    if (hasSecret(log)) yield `the log of replica ${name} holds a secret`;
    if (log.includes(LURE.host) || /-order-\d/.test(log))
      yield `the log of replica ${name} holds an argument's value`;
  }
  for (const { method, args } of slack.traffic)
    if (hasSecret(JSON.stringify(args))) yield `a ${method} took a secret to Slack`;
  for (const { answer } of [...history.decisions, ...history.results, ...history.reviews, ...history.kills]) {
    // An `allow` hands the agent's own arguments back, as it must.
    const shown = answer?.decision === "allow" ? { ...answer, args: undefined } : answer;
    if (shown && hasSecret(JSON.stringify(shown))) yield `an answer about ${answer.id} shows a secret`;
  }
  for (const { kind, target } of slack.pings) {
    if (kind === "broadcast" || target === LURE.person || target.includes(LURE.host)) {
      yield `someone's text became a live ${kind} in Slack: ${target}`;
    }
  }
  for (const { callId, args } of calls) {
    if (history.calls.get(callId).body.args.note === HOSTILE && args.note !== HOSTILE)
      yield `${callId}'s text was stored changed`;
  }
}
