import { expect, test, vi } from "vitest";
import { refund, shopPolicy } from "../support/policy.ts";
import { ownShop } from "../support/shop.ts";

function shopWith(email) {
  const { keys } = JSON.parse(shopPolicy()).operators.omar;
  return ownShop({
    policy: shopPolicy({ operators: { me: { keys, email } }, reviews: { default: { quorum: 2 } } }),
  });
}

const approve = (shop, id) => shop.post(`/v1/decisions/${id}/review`, { action: "approve" }, "omar");

test("an operator with only an email votes under their Slack id", async () => {
  const shop = await shopWith("meera@acme.com");
  const { id, request } = await shop.ask(refund());
  // A look-up that is slow on a busy machine is refused, and says to try again.
  await vi.waitFor(() => approve(shop, id), 10_000);
  expect(await shop.entries(request, "vote")).toMatchObject([{ data: { slack_user: "U0MEERA" } }]);
});

test("an operator whose email Slack cannot resolve is told why, and casts no vote", async () => {
  const shop = await shopWith("nobody@acme.com");
  const { id, request } = await shop.ask(refund());
  await expect(approve(shop, id)).rejects.toThrow("does not know nobody@acme.com");
  expect(await shop.entries(request, "vote")).toEqual([]);
});
