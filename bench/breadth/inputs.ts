// Generated inputs. The seed is fixed, and BENCH_SEED gives others.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { ASKED, fresh } from "../rig/mix.ts";
import { inBench } from "../rig/rig.ts";

const WORDS = `the parcel was left with a neighbour and customer asked for refund because invoice shows wrong
address please check warehouse delivery Friday café Müller पार्सल 注文 "urgent" (again) thanks, sorry.`.split(
  /\s/,
);

let state = Number(process.env.BENCH_SEED ?? 1);

/** Park and Miller's generator. */
export function below(limit) {
  state = (state * 48_271) % 2_147_483_647;
  return state % limit;
}

export const pick = (choices) => choices[below(choices.length)];
export const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));

let ids = 0;
export const newId = (prefix) => `${prefix}-${++ids}`;

const DETAILS = [
  () => `A${below(1e6)}`,
  () => `on 2026-0${1 + below(9)}-${10 + below(18)} at`,
  () => `₹${below(5000)}.50`,
  () => `https://shop.example/orders/${below(1e5)}?tab=items`,
  () => "\n",
];

export function prose(bytes) {
  const words = [];
  for (let used = 0; used < bytes; used += Buffer.byteLength(JSON.stringify(words.at(-1))) - 1)
    words.push(below(10) === 0 ? pick(DETAILS)() : pick(WORDS));
  return words.join(" ");
}

/** About so many kilobytes of JSON: half is one text, and half is small records. */
export function note(kilobytes) {
  const item = () => ({ sku: `S${below(1e6)}`, count: below(50), gift: below(2) === 0, remark: prose(44) });
  return { text: prose(kilobytes * 500), items: several(kilobytes * 5, item) };
}

export const noteCall = (kilobytes, values) => fresh({ tool: "save_note", args: note(kilobytes) }, values);

/** A refund that waits for a reviewer. Resolves to its id. */
export async function pendingCall(service, kilobytes = 1) {
  const evidence = [{ label: "Customer's message", text: prose(kilobytes * 1000) }];
  const answer = await service.decide({ ...fresh(ASKED), evidence });
  assert.equal(answer.decision, "ask");
  return answer.id;
}

/** An allowed call that has not reported. Resolves to its id. */
export async function claimedCall(service, kilobytes = 1, values = {}) {
  const answer = await service.decide(noteCall(kilobytes, values));
  assert.equal(answer.decision, "allow");
  return answer.id;
}

export const inParallel = (count, work) => Promise.all(several(count, work));

/** The benchmarks' policy, with a tool that takes any arguments, a budget and a retention. */
export function basePolicy() {
  const policy = parse(readFileSync(inBench("policies/countersign.yaml"), "utf8"));
  policy.tools.save_note = { risk: "read" };
  policy.agents.support.tools.push("save_note");
  policy.agents.support.budget = { run: { steps: 1000 } };
  policy.audit = { retention: "1s" };
  return policy;
}

export function writeYaml(dir, name, content) {
  const file = join(dir, name);
  writeFileSync(file, stringify(content, { aliasDuplicateObjects: false }));
  return file;
}

export const writePolicy = (dir) => writeYaml(dir, "policy.yaml", basePolicy());
