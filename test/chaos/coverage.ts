// A run with no violations means little unless the hard cases came up in it, so they are counted.
import { grouped } from "./check/evidence.ts";
import { underKill } from "./check/kills.ts";

function counted(items, keyOf) {
  const counts = [...grouped(items, keyOf)].map(([key, group]) => [key, group.length]);
  return Object.fromEntries(counts.sort((a, b) => b[1] - a[1]));
}

/** Batches by path, and what other replicas wrote right after one had committed from its cache. */
function pathsOf(entries) {
  const batches = [...grouped(entries, ({ batch }) => batch).values()];
  const intruding = batches.filter(([first], index) => {
    const before = batches[index - 1]?.[0];
    return before?.path === "ahead" && before.replica !== first.replica;
  });
  const byReplica = [
    ...grouped(
      batches.map(([first]) => first),
      ({ replica }) => replica,
    ).values(),
  ];
  const switches = byReplica.flatMap((own) =>
    own.filter(({ path }, index) => index > 0 && path !== own[index - 1].path),
  );
  return {
    batches: { ...counted(batches, ([first]) => first.path), switches: switches.length },
    "written over another replica's cache": counted(intruding.flat(), ({ type }) => type),
  };
}

function faultsOf(faults) {
  return [...grouped(faults, ({ name }) => name)].map(([name, own]) => {
    const measured = (field) => own.map((fault) => fault[field]).filter((value) => value !== undefined);
    const total = (field) => measured(field).reduce((sum, value) => sum + Number(value), 0);
    const figures = { times: own.length };
    if (measured("caught").length > 0) figures["confirmed in pg_locks"] = total("caught");
    if (total("dropped") > 0) figures["answers dropped"] = total("dropped");
    if (measured("stallMs").length > 0) figures["longest stall in ms"] = Math.max(...measured("stallMs"));
    return [name, figures];
  });
}

export function coverageOf({ history, entries, allows, calls, slack }, statuses) {
  const allowedCalls = new Set(allows.map(({ call }) => call)).size;
  const answers = entries.filter(({ type }) => ["vote", "edit", "rejection"].includes(type));
  return {
    totals: {
      calls: history.calls.size,
      stored: calls.length,
      faults: history.faults.length,
      entries: entries.length,
      "calls allowed": allowedCalls,
      "allows replayed": allows.length - allowedCalls,
      "kills acknowledged": history.kills.filter(({ status }) => status === 200).length,
      "of them in Slack": history.kills.filter(({ status, inSlack }) => status === 200 && inSlack).length,
      "requests under a kill": [...underKill(history)].length,
      asked: calls.filter(({ approval }) => approval).length,
      cards: slack.messages("#approvals").length,
    },
    "HTTP statuses (0: no answer)": statuses,
    "calls by final code": counted(calls, ({ code }) => code),
    "reviewers' answers counted": counted(answers, ({ type, actor }) => `${type} by ${actor.split(":")[0]}`),
    refusals: counted(
      entries.filter(({ type }) => type === "refusal"),
      ({ data }) => data.code,
    ),
    "failed Slack calls": counted(
      slack.traffic.filter(({ error }) => error),
      ({ error }) => error,
    ),
    ...pathsOf(entries),
    ...Object.fromEntries(faultsOf(history.faults)),
  };
}
