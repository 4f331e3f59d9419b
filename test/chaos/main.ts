import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { postgresBin } from "../support/cluster.ts";
import { CHECKS } from "./check/checks.ts";
import { faultRun } from "./run.ts";
import { BREAKS } from "./stage/breaks.ts";

const EXAMPLES = 3;

function whole(text) {
  if (!/^\d+([,_]\d{3})*$/.test(text)) throw new InvalidArgumentError("It has to be a whole number.");
  return Number(text.replace(/[,_]/g, ""));
}

function print({ violations, coverage }) {
  for (const [title, figures] of Object.entries(coverage)) {
    const listed = Object.entries(figures).map(([name, count]) => `${name} ${count.toLocaleString("en-US")}`);
    console.log(`${title}: ${listed.join("; ") || "none"}`);
  }
  console.log();
  for (const [name, found] of Object.entries(violations)) {
    console.log(`${found.length === 0 ? "held  " : "BROKEN"} ${name}. ${CHECKS[name].title}`);
    for (const violation of found.slice(0, EXAMPLES)) console.log(`         ${violation}`);
    if (found.length > EXAMPLES) console.log(`         and ${found.length - EXAMPLES} more`);
  }
}

function save(dir, { violations, evidence: { history, entries, replicas, slack, postgresLog } }) {
  mkdirSync(dir, { recursive: true });
  const write = (name, lines) => writeFileSync(join(dir, name), lines.join("\n"));
  const json = (items) => items.map((item) => JSON.stringify({ ...item, call: item.call?.ref }));
  const { calls: _planned, ...exchanges } = history;
  for (const [name, items] of Object.entries(exchanges)) write(`${name}.jsonl`, json(items));
  write(
    "audit.jsonl",
    entries.map(({ text }) => text),
  );
  write("slack.jsonl", json(slack.traffic.map((call) => ({ ...call, body: undefined }))));
  write("violations.txt", Object.values(violations).flat());
  write("postgres.log", [postgresLog]);
  for (const { name, log } of replicas) write(`replica-${name}.log`, [log]);
}

const options = new Command("npm run chaos --")
  .description(
    "Drives three replicas through faults, and checks the promises against what everyone was told.",
  )
  .option("--seed <number>", "fixes the calls, the people's choices and the faults", whole, randomInt(1e6))
  .option("--calls <number>", "how many tool calls the agents propose", whole, 9000)
  .option("--faults <number>", "how many faults", whole, 18)
  .addOption(
    new Option("--break <promise>", "break this on purpose in the run's own build").choices(
      Object.keys(BREAKS),
    ),
  )
  .option("--minutes <number>", "start no more calls or faults after this long", whole)
  .option("--ref <commit>", "build this commit instead of the work tree")
  .option("--save <folder>", "keep the history, the audit log and the logs there")
  .parse()
  .opts();

const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => interruption.abort(new Error("Interrupted.")));

try {
  if (!postgresBin()) throw new Error("A fault run needs Postgres's own programs, and initdb was not found.");
  const broken = BREAKS[options.break];
  console.log(`Seed ${options.seed}${broken ? `, broken on purpose: ${broken.what}` : ""}`);
  const result = await faultRun({
    ...options,
    patches: broken?.patches,
    signal: interruption.signal,
    progress: console.error,
  });
  print(result);
  if (options.save) save(options.save, result);
  if (broken)
    console.log(
      `\nThe checker ${result.violations[broken.fails].length > 0 ? "caught" : "MISSED"} the break.`,
    );
  process.exit(Object.values(result.violations).flat().length > 0 ? 1 : 0);
} catch (error) {
  console.error(error instanceof TypeError ? error : error.message);
  process.exit(2);
}
