import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const secretOf = (letter) => ["whsec", Buffer.from(letter.repeat(32)).toString("base64")].join("_");

/** A receiver on loopback. `answer` may set a status and headers, or return "hang". */
export async function receiver(answer = () => {}) {
  const received = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    received.push({ path: request.url, headers: request.headers, raw, ...JSON.parse(raw) });
    if (answer(response, received.length) !== "hang") response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/hook`;
  return { url, received, hook: { url, secret_env: "HOOK_SECRET" }, count: () => received.length };
}
