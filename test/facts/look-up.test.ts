import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { lookUpFacts } from "../../src/facts/look-up.ts";
import { localServer } from "../client/faults.ts";
import { policyWith } from "../policy/support.ts";

/** Starts an endpoint on loopback, and gives a function that looks an order up from it. */
async function endpoint(answer, options = {}) {
  const requests = [];
  const origin = await localServer((request, response) => {
    requests.push(request);
    answer(response);
  });
  const url = `${origin}/orders/{args.id}?for={user}`;
  const tool = policyWith({ lookups: { order: { url, timeout: "20s", ...options } } }).tools.get("act");
  return { requests, lookUp: (id, user = "lena") => lookUpFacts(tool, { agent: "bot", user, args: { id } }) };
}

const order = (response) => response.end('{"owner": "lena"}');
const failure = (cause) => ({ ok: false, reason: expect.stringContaining(cause) });

test("the answer becomes a fact, and values are escaped into the URL", async () => {
  const { requests, lookUp } = await endpoint(order);
  expect(await lookUp("#W1/é?x=%2e", "a&admin=1")).toEqual({ ok: true, facts: { order: { owner: "lena" } } });
  expect(requests.map((request) => request.url)).toEqual([
    "/orders/%23W1%2F%C3%A9%3Fx%3D%252e?for=a%26admin%3D1",
  ]);
});

test.each([
  [".", '"." or ".."'],
  ["..", '"." or ".."'],
  ["../admin", '"." or ".."'],
  ["a\\..\\b", '"." or ".."'],
  ["", "1 to 1024"],
  ["x".repeat(1025), "1 to 1024"],
  ["\ud800", "valid characters"],
  [null, "text or a number"],
  [["a"], "text or a number"],
  [undefined, "args.id is missing"],
])("unusable value %# sends no request", async (id, cause) => {
  const { requests, lookUp } = await endpoint(order);
  expect(await lookUp(id)).toEqual(failure(cause));
  expect(requests).toEqual([]);
});

test.each([
  ["answered 404", (response) => response.writeHead(404).end("{}")],
  ["redirects are not followed", (response) => response.writeHead(302, { location: "/other" }).end()],
  ["not valid JSON", (response) => response.end("<html>")],
  ["duplicate key", (response) => response.end('{"owner": "ravi", "owner": "asha"}')],
  ["is null", (response) => response.end("null")],
  ["too large to keep exactly", (response) => response.end('{"id": 9007199254740993}')],
  ["NUL", (response) => response.end('{"a": "\\u0000"}')],
  ["nested more than 32", (response) => response.end("[".repeat(40) + "]".repeat(40))],
  ["larger than 65536 bytes", (response) => response.write(" ".repeat(70_000))],
  [
    "larger than 65536 bytes",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(" ".repeat(1e6))),
  ],
  ["could not be reached", (response) => response.destroy()],
])("a look-up fails: %s", async (cause, answer) => {
  const { requests, lookUp } = await endpoint(answer);
  expect(await lookUp("A1")).toEqual(failure(cause));
  expect(requests).toHaveLength(1);
});

test.each([
  ["headers", () => {}],
  ["body", (response) => response.write("{")],
])("the deadline covers the %s", async (_part, answer) => {
  const { lookUp } = await endpoint(answer, { timeout: "100ms" });
  expect(await lookUp("A1")).toEqual({
    ok: false,
    reason: "facts.order could not be looked up: no answer within 100 ms",
  });
});

test("headers take their values from the environment", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const { requests, lookUp } = await endpoint(order, { headers: { "X-Token": `v1 \${ORDERS_TOKEN}` } });
  expect(await lookUp("A1")).toEqual(failure("ORDERS_TOKEN is not set"));
  vi.stubEnv("ORDERS_TOKEN", "two\nlines");
  expect(await lookUp("A1")).toEqual(failure("X-Token header is not one line"));
  vi.stubEnv("ORDERS_TOKEN", "sesame");
  await lookUp("A1");
  expect(requests.map((request) => request.headers["x-token"])).toEqual(["v1 sesame"]);
});
