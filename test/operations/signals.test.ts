import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { hasPostgres, KEYS, note, refund, shopPolicy } from "../support/service.ts";
import { deployment, EMBEDDED, firstCard, listen, metricsOf } from "./deployment.ts";

/** A connection that never closes of its own accord, as in a load balancer's pool. */
async function keptOpen(replica, text) {
  const socket = connect(new URL(replica.url).port, "127.0.0.1");
  onTestFinished(() => socket.destroy());
  await once(socket, "connect");
  let received = "";
  socket.setEncoding("utf8").on("data", (chunk) => {
    received += chunk;
  });
  socket.write(text);
  return { socket, received: () => received };
}

function post(path, request) {
  const body = JSON.stringify(request);
  const headers = [`authorization: Bearer ${KEYS.support}`, `content-length: ${body.length}`, "host: test"];
  return `POST ${path} HTTP/1.1\r\n${headers.join("\r\n")}\r\ncontent-type: application/json\r\n\r\n${body}`;
}

test("SIGTERM answers waiters, finishes requests under way, closes kept connections and exits with 0", async () => {
  const world = await deployment();
  const replica = await world.spawn();
  const events = await listen(replica);
  const upload = post("/v1/decisions", note());
  const uploading = await keptOpen(replica, upload.slice(0, -5));
  await keptOpen(replica, "");
  const idle = await keptOpen(replica, post("/v1/decisions", note()));
  const waiter = await keptOpen(replica, post("/v1/decisions?wait=55", refund()));
  await expect.poll(idle.received).toContain('"decision":"allow"');
  await expect.poll(async () => (await metricsOf(replica)).waiters).toBe(1);

  const ended = replica.signal("SIGTERM");
  await expect.poll(waiter.received).toContain('"decision":"ask"');
  await events.closed;
  uploading.socket.write(upload.slice(-5));
  await expect.poll(uploading.received).toContain('"decision":"allow"');
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
  expect(replica.output.stdout).not.toContain("were cut");
  await expect.poll(() => world.slack.sockets()).toBe(0);
});

test("a request that never finishes arriving does not stop a clean exit", async () => {
  const replica = await (await deployment()).spawn();
  await keptOpen(replica, post("/v1/decisions", note()).slice(0, -5));
  await replica.decide(note());
  expect(await replica.signal("SIGINT")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("were cut"),
  });
});

test.for([
  ["Postgres", {}],
  ["the embedded database", EMBEDDED],
])("a card posted before kill -9 works after the restart, on %s", async ([, env], { skip }) => {
  skip(env !== EMBEDDED && !hasPostgres);
  const { slack, spawn } = await deployment({ env });
  const before = await spawn();
  const [spent, request] = [note(), refund()];
  await before.decide(spent);
  const { id } = await before.decide(request);
  const card = await firstCard(slack);
  await before.signal("SIGKILL");

  const after = await spawn();
  expect(await slack.click("U0MEERA", card, "Approve")).toMatchObject({ ok: true });
  expect(await after.decide(request, { wait: 30 })).toMatchObject({ id, decision: "allow" });
  expect(await after.decide(spent)).toMatchObject({ code: "already_claimed" });
  // The dead replica may have held the card's lease, which has to run out first.
  await slack.waitFor(() => slack.textOf(slack.latest(card)).includes("Approved"), 60_000);
  expect(slack.messages("#approvals")).toHaveLength(1);
});

test("SIGHUP takes up a good policy, and keeps it when the next is bad", async () => {
  const { slack, spawn, policyPath } = await deployment();
  const replica = await spawn();
  expect(await replica.decide(note())).toMatchObject({ decision: "allow" });

  const stricter = stringify(
    shopPolicy((policy) => {
      policy.tools.note.otherwise = "deny";
    }),
  );
  writeFileSync(policyPath, stricter);
  replica.child.kill("SIGHUP");
  await replica.printed(/policy reloaded/);
  expect(await replica.decide(note())).toMatchObject({ decision: "deny" });

  writeFileSync(policyPath, stricter.replace("otherwise: deny", "otherwize: allow"));
  replica.child.kill("SIGHUP");
  const [line] = await replica.printed(/.*the new policy was refused.*/);
  expect(line).toMatch(/countersign\.yaml:\d+.*otherwize/);
  expect(await replica.decide(note())).toMatchObject({ decision: "deny" });
  expect(await replica.decide(refund(100))).toMatchObject({ decision: "allow" });
  await slack.waitFor(
    () => slack.messages("C0ONCALL").some(({ text }) => text.includes("policy was refused")),
    30_000,
  );
});
