import { grouped } from "./evidence.ts";

const nameOf = ({ scope, target }) => (scope === "all" ? "all" : `${scope} ${target}`);

/** Every kill that would cover this run, and this tool if one is given. */
function scopesOf(run, tool) {
  const lineage = run.parent ? [run, run.parent] : [run];
  const own = lineage.flatMap(({ id, agent }) => [`run ${id}`, `agent ${agent}`]);
  return ["all", `user ${run.user}`, `tool ${tool}`, ...new Set(own)];
}

/** From each acknowledgement to the first moment that anyone asked for that kill to be lifted. */
function haltedPeriods({ kills, resumes }) {
  const lifts = grouped(resumes, ({ order }) => nameOf(order));
  const periods = kills
    .filter(({ status }) => status === 200)
    .map(({ order, answer, at }) => {
      // Slack's answer has no id, so any resume of that target may be this kill's.
      const own = (lifts.get(nameOf(order)) ?? []).filter(({ id }) => !answer || id === answer.id);
      return { name: nameOf(order), from: at, until: Math.min(...own.map(({ sent }) => sent)) };
    });
  return grouped(periods, ({ name }) => name);
}

/** The answered requests that were sent after a kill of their scope was acknowledged, and before its resume. */
export function* underKill(history) {
  const periods = haltedPeriods(history);
  for (const exchange of [...history.decisions, ...history.steps]) {
    if (exchange.status !== 200) continue;
    const kill = scopesOf(exchange.call?.run ?? exchange.run, exchange.body.tool)
      .flatMap((name) => periods.get(name) ?? [])
      .find(({ from, until }) => exchange.sent > from && exchange.at < until);
    if (kill) yield { ...exchange, kill: kill.name };
  }
}

/** In the log's own order: nothing is let through under a kill, nor later if it was waiting when one came. */
function* checkLog({ history, entries }) {
  const inForce = new Set();
  const open = new Map();
  const doomed = new Set();
  for (const { type, seq, data } of entries) {
    if (type === "resume") inForce.delete(nameOf(data));
    if (type === "kill") {
      inForce.add(nameOf(data));
      for (const [ref, scopes] of open) if (scopes.includes(nameOf(data))) doomed.add(ref);
    }
    const call = history.calls.get(data.call_id);
    if (!call) continue;
    open.delete(call.ref);
    if (!["pending", "approved", "claimed"].includes(data.status)) continue;
    const scopes = scopesOf(call.run, call.body.tool);
    if (doomed.has(call.ref) || scopes.some((name) => inForce.has(name))) {
      yield `${call.ref} is ${data.status} in entry ${seq}, after a kill that covers it`;
    }
    if (data.status !== "claimed") open.set(call.ref, scopes);
  }
}

/** Promise 4. */
export function* checkKills(evidence) {
  for (const { answer, body, replica, kill } of underKill(evidence.history)) {
    if (answer.decision !== "allow") continue;
    yield `replica ${replica} allowed ${body.call_id ?? `step ${body.step_id}`} after the kill of ${kill} was acknowledged`;
  }
  const logged = evidence.entries.filter(({ type }) => type === "kill");
  const known = new Set(logged.flatMap(({ id, data }) => [id, nameOf(data)]));
  for (const { status, order, answer } of evidence.history.kills) {
    if (status === 200 && !known.has(answer?.id ?? nameOf(order)))
      yield `the kill of ${nameOf(order)} is not in the log`;
  }
  yield* checkLog(evidence);
}
