/** The guard's accuracy and speed. Run with `npx tsx bench/guard.ts [part of a text's name]`. */
import { randomUUID } from "node:crypto";
import { ENTITIES, stripLinks } from "../src/guard/index.ts";
import { CARD, guardWith, KEYS, PRIVATE_KEY } from "../test/guard/fakes.ts";
import { accuracy, hasCases, rows } from "../test/guard/figures.ts";

const SIZES = [64 * 1024, 256 * 1024, 1024 * 1024];

/** Each is repeated up to the size. */
const TEXTS: Record<string, string> = {
  prose: "The laptop arrived cracked on 4 January, and I would like ₹1,200 back. ",
  "near miss: digits": "4",
  "near miss: groups of four": "4243 ",
  "near miss: cards": `${CARD.slice(0, -1)}3, `,
  "near miss: key prefixes": "sk-a xoxb- npm_ ops_ey SG.a AKIA Bearer ",
  "near miss: one long token": "eyJ-xoxb_sk-SG.",
  "near miss: key headers": PRIVATE_KEY.slice(0, 32),
  "near miss: passwords": "a://b:c",
  "near miss: addresses": "a.b@1:",
  "near miss: dots": "a.",
  "near miss: phones": "012 345 678, ",
  "near miss: markup": '[a](<a b="[a]:',
  "near miss: spaces": " ",
  "near miss: invisible": "４\u200b",
  "findings: cards": `${CARD}, `,
  "findings: keys": `${KEYS.github} ${KEYS.slack} `,
  "findings: contacts": "a@acme.com +1 415 555 0132 acme.com/a 10.0.0.1 ",
};

async function microsecondsEach(count: number, work: (index: number) => unknown): Promise<string> {
  const rounds: number[] = [];
  for (let round = 0; round < 9; round++) {
    const start = performance.now();
    for (let index = 0; index < count; index++) {
      const result = work(index);
      if (result instanceof Promise) await result;
    }
    rounds.push(((performance.now() - start) * 1000) / count);
  }
  return `${rounds.sort((a, b) => a - b)[4]?.toFixed(2)} µs`;
}

/** Processor time, which a busy machine disturbs less than the clock, and the longest hold on the event loop. */
async function measure(work: () => unknown): Promise<{ cpu: number; stall: number }> {
  const now = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  const start = now();
  let [last, stall] = [start, 0];
  const tick = (): void => {
    stall = Math.max(stall, now() - last);
    last = now();
  };
  const timer = setInterval(tick, 1);
  await work();
  tick();
  clearInterval(timer);
  return { cpu: Math.round(now() - start), stall: Math.round(stall) };
}

async function printScaling(title: string, scan: (text: string) => unknown): Promise<void> {
  console.log(`\n${title}: ms at 64 Ki, 256 Ki and 1 Mi characters, then the longest stall`);
  for (const [name, unit] of Object.entries(TEXTS)) {
    if (!name.includes(process.argv[2] ?? "")) continue;
    await scan(unit.repeat(100));
    const runs = [];
    for (const size of SIZES) runs.push(await measure(() => scan("".padEnd(size, unit))));
    const figures = [...runs.map(({ cpu }) => cpu), Math.max(...runs.map(({ stall }) => stall))];
    console.log(name.padEnd(28), figures.map((ms) => String(ms).padStart(6)).join(""));
  }
}

const guard = guardWith();
const everything = guardWith({ entities: ENTITIES, scan_injection: true });
const small = { id: "call_1", tool: "refund_order", args: { order_id: "A100", amount_inr: 1200 } };
const email = {
  ...small,
  args: { to: "asha@acme.com", body: "Your refund of ₹1,200 is on its way to you." },
};
const id = randomUUID();
console.log("inspect, a refund:", await microsecondsEach(20_000, () => guard.inspect(small)));
console.log("inspect, a short email:", await microsecondsEach(20_000, () => guard.inspect(email)));
console.log("mayMask, a UUID:", await microsecondsEach(20_000, () => guard.mayMask(id)));

if (hasCases) {
  const calls = rows("benign-calls");
  const mean = await microsecondsEach(calls.length, (index) => guard.inspect(calls[index]));
  const passedOn = calls.filter(({ args }) => guard.mayMask(args)).length;
  console.log(`inspect, mean of the benign calls: ${mean}; ${passedOn} get past the prefilter\n`);
  for (const [name, { total, wrong }] of Object.entries(await accuracy())) {
    console.log(`${name}: ${total - wrong.length} of ${total} right`, wrong.join(" "));
  }
} else {
  console.log("Skipped the accuracy figures: ../shared/cases is absent");
}

await printScaling("Default options", (body) => guard.inspect({ ...small, args: { body } }));
await printScaling("Default options, cut into keys and values", (body) => {
  const pieces = body.match(/.{1,36}/gs) ?? [];
  const args = Object.fromEntries(
    pieces.map((piece, index) => [`${piece.slice(0, 18)}#${index}`, piece.slice(18)]),
  );
  return guard.inspect({ ...small, args });
});
await printScaling("Every entity and injection", (body) => everything.inspect({ ...small, args: { body } }));
await printScaling("stripLinks", (reply) => stripLinks(reply, ["acme.com"]));
