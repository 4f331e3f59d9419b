import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { CARD } from "../guard/fakes.ts";
import { refund, setUp } from "../support/service.ts";

async function withShop() {
  const shop = {
    asked: [],
    orders: { A100: { owner: "asha", amount_inr: 1200 }, A101: { owner: "asha", amount_inr: 700 } },
  };
  const server = createServer((request, response) => {
    const id = request.url.split("/").at(-1);
    shop.asked.push(id);
    response.writeHead(id in shop.orders ? 200 : 404).end(JSON.stringify(shop.orders[id] ?? {}));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const world = await setUp({
    policy({ tools: { refund_order } }) {
      refund_order.args.order_id.editable = true;
      refund_order.lookups = {
        order: { url: `http://127.0.0.1:${server.address().port}/orders/{args.order_id}` },
      };
    },
  });
  return { world, shop };
}

const of = (order_id, amount_inr) => refund(amount_inr, { args: { order_id, amount_inr } });

test("the caller cannot override a looked-up fact, and a failed look-up denies", async () => {
  const { world, shop } = await withShop();
  expect(await world.decide(of("A101", 1000))).toMatchObject({
    decision: "deny",
    reason: "more than the order cost",
  });
  expect(await world.decide(of("Z9", 100))).toMatchObject({
    decision: "deny",
    code: "rule_error",
    reason: expect.stringContaining("404"),
  });
  expect((await world.decide(of(CARD, 100))).code).toBe("guard");
  expect(shop.asked).toEqual(["A101", "Z9"]);
});

test("facts are looked up again after an edit and at the claim, and not while it waits", async () => {
  const { world, shop } = await withShop();
  const request = of("A100", 1000);
  const { id } = await world.decide(request);
  await world.decide(request);
  expect((await world.review(id, { action: "edit", args: { order_id: "A101" } })).detail).toBe(
    "more than the order cost",
  );
  await world.review(id, { action: "edit", args: { order_id: "A101", amount_inr: 700 } });
  shop.orders.A101.owner = "ravi";
  expect(await world.decide(request)).toMatchObject({
    decision: "deny",
    reason: "A101 is not an order of asha",
  });
  expect(shop.asked).toEqual(["A100", "A101", "A101", "A101"]);
});
