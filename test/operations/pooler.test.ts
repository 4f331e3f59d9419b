import { expect, test } from "vitest";
import { freshDatabase, hasPostgres } from "../support/database.ts";
import { note, refund } from "../support/service.ts";
import { checkpointOf, deployment, firstCard, listen, metricsOf, verify, withLimit } from "./deployment.ts";
import { behindPgBouncer, skipPgBouncer } from "./pgbouncer.ts";

test.skipIf(!hasPostgres || skipPgBouncer)(
  "two replicas work behind PgBouncer in transaction mode",
  async () => {
    const DATABASE_URL = await behindPgBouncer(await freshDatabase());
    const { slack, spawn, command } = await deployment({ policy: withLimit, env: { DATABASE_URL } });
    const replicas = await Promise.all([spawn(), spawn()]);
    const [one, other] = replicas;

    const events = await listen(other);
    const request = refund();
    const waiting = other.decide(request, { wait: 55 });
    const card = await firstCard(slack);
    await expect.poll(async () => (await metricsOf(other)).waiters).toBe(1);
    const { id } = await one.decide(request);
    await one.review(id, { action: "edit", args: { amount_inr: 1000 } });
    expect(await waiting).toMatchObject({ decision: "allow", args: { amount_inr: 1000 } });
    await one.result(id, { outcome: "succeeded" });
    await slack.waitFor(() => !slack.buttonsOf(slack.latest(card)).includes("Approve"), 30_000);

    const racing = await Promise.all(
      Array.from({ length: 50 }, (_, n) => replicas[n % 2].decide(refund(20))),
    );
    const count = (code) => racing.filter((answer) => answer.code === code).length;
    expect([count("allowed"), count("limit")]).toEqual([10, 40]);

    // More queries at once than a replica has connections, which is when the driver would pipeline them.
    async function keepBusy(replica) {
      for (let n = 0; n < 15; n += 1) {
        const { id } = await replica.decide(note());
        expect(await replica.record(id)).toMatchObject({ id, status: "claimed" });
        expect(await replica.audit("no-such-run")).toEqual([]);
      }
    }
    await Promise.all(Array.from({ length: 40 }, (_, n) => keepBusy(replicas[n % 2])));

    expect(await slack.command("U0OMAR", "agent billing a test")).toMatchObject({ ok: true });
    await one.kill("run", "run-1");
    expect(await other.decide(note())).toMatchObject({ code: "killed" });
    await expect.poll(() => events.text).toMatch(/event: kill\ndata: .*run-1/);

    const { checkpoint } = await checkpointOf(one);
    expect(await verify(other, "--checkpoint", checkpoint)).toMatchObject({ code: 0 });
    expect(await command(["database", "backup", "pooled.gz"])).toMatchObject({ code: 0 });
    for (const replica of replicas) {
      const { code, stdout } = await replica.signal("SIGTERM");
      expect(stdout).not.toContain('"err"');
      expect(code).toBe(0);
    }
  },
);
