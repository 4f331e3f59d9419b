import { describe, expect, onTestFinished, test } from "vitest";
import { startCluster } from "../support/cluster.ts";
import { freshDatabase, hasPostgres } from "../support/database.ts";
import { startProxy } from "../support/proxy.ts";
import { note, refund } from "../support/service.ts";
import { deployment, firstCard, listen, metricsOf, statusOf, verify } from "./deployment.ts";

const SLOWLY = { timeout: 60_000, interval: 200 };

async function crashes() {
  const cluster = await startCluster();
  onTestFinished(cluster.stop);
  return { url: cluster.url, fail: cluster.crash, mend: cluster.start };
}

async function fallsSilent() {
  const proxy = await startProxy(await freshDatabase());
  onTestFinished(proxy.close);
  const mend = () => {
    proxy.forget();
    proxy.heal();
  };
  return { url: proxy.url, fail: proxy.silence, mend };
}

async function expectClosed(replica, id) {
  const answers = await Promise.all([
    replica.http("POST", "/v1/decisions", { body: note() }),
    replica.http("POST", `/v1/decisions/${id}/review`, {
      key: "meera",
      body: { action: "reject", reason: "no" },
    }),
    replica.http("POST", "/v1/kills", {
      key: "omar",
      body: { scope: "run", target: "other", reason: "a test" },
    }),
    replica.http("GET", `/v1/decisions/${id}`),
    replica.http("GET", "/v1/audit", { key: "omar" }),
    replica.http("GET", "/readyz"),
  ]);
  for (const { status, headers, body } of answers) {
    expect([status, headers.get("retry-after"), body.type]).toEqual([
      503,
      "1",
      "urn:countersign:unavailable",
    ]);
  }
}

describe.skipIf(!hasPostgres)("while Postgres is away", () => {
  test.each([
    ["crashes", crashes],
    ["falls silent", fallsSilent],
  ])(
    "a replica stays up, fails closed and recovers when it %s",
    { timeout: 180_000 },
    async (_, database) => {
      const { url, fail, mend } = await database();
      const { slack, spawn } = await deployment({ env: { DATABASE_URL: url } });
      const replica = await spawn();
      const [spent, request] = [note(), refund()];
      await replica.decide(spent);
      const { id } = await replica.decide(request);
      const card = await firstCard(slack);
      const events = await listen(replica);

      await fail();
      await expectClosed(replica, id);
      expect(await statusOf(replica, "/healthz")).toBe(200);
      // Unknown, and not a reassuring zero.
      await expect
        .poll(() => metricsOf(replica), SLOWLY)
        .toMatchObject({ database_up: 0, pending: Number.NaN });
      await events.closed;

      await mend();
      await expect.poll(() => statusOf(replica, "/readyz"), SLOWLY).toBe(200);
      await expect.poll(() => metricsOf(replica), SLOWLY).toMatchObject({ database_up: 1, pending: 1 });
      expect(await replica.decide(spent)).toMatchObject({ code: "already_claimed" });
      await slack.click("U0MEERA", card, "Approve");
      expect(await replica.decide(request, { wait: 30 })).toMatchObject({ id, decision: "allow" });
      expect(await verify(replica)).toMatchObject({ code: 0 });
      expect(replica.output.stdout).toMatch(/the database cannot be reached.*the database is back/s);
      expect(replica.output.stdout).not.toContain("A100");
      expect(await replica.signal("SIGTERM")).toMatchObject({ code: 0, stderr: "" });
    },
  );

  test("a replica still stops cleanly", async () => {
    const { url, fail } = await fallsSilent();
    const replica = await (await deployment({ env: { DATABASE_URL: url } })).spawn();
    await fail();
    expect(await statusOf(replica, "/readyz")).toBe(503);
    expect(await replica.signal("SIGTERM")).toMatchObject({ code: 0, stderr: "" });
  });
});
