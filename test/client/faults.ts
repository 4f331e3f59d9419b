// Local servers that misbehave in ways the real service cannot be asked to.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export async function localServer(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Stands before the real service. `fault(seen)` may answer "refuse" (the service never hears of the
 * request), "drop" (it does, and its answer is lost) or a function to await before the answer is passed on.
 */
export async function faultyProxy(target, fault = () => undefined) {
  const requests = [];
  const streams = [];
  const url = await localServer(async (incoming, outgoing) => {
    const body = await text(incoming);
    const seen = { path: incoming.url, headers: incoming.headers, body: body ? JSON.parse(body) : undefined };
    requests.push(seen);
    const action = fault(seen);
    if (action === "refuse") return outgoing.destroy();
    const forwarded = request(
      target + incoming.url,
      { method: incoming.method, headers: incoming.headers, agent: false },
      async (answer) => {
        if (action === "drop") return outgoing.destroy();
        await action?.();
        answer.on("error", () => outgoing.destroy());
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
        if (seen.path === "/v1/events")
          streams.push({ silence: () => answer.unpipe(outgoing), cut: () => outgoing.destroy(), outgoing });
      },
    );
    outgoing.on("close", () => forwarded.destroy());
    forwarded.on("error", () => outgoing.destroy()).end(body);
  });
  return { url, streams, requests, to: (path) => requests.filter((seen) => seen.path.includes(path)) };
}
