import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * A TCP proxy between two loopback ports that fails as networks do. `target` is a port, or a URL with one;
 * the result's `url` is then the same URL leading through the proxy. `heal()` ends every fault.
 */
export async function startProxy(target) {
  const targetPort = typeof target === "number" ? target : Number(new URL(target).port);
  const links = new Set();
  let silent = false;
  let delayMs = 0;
  let drop = null;

  function cut(link) {
    links.delete(link);
    for (const socket of link.sockets) socket.destroy();
  }

  /** One direction of a link. Its chunks, and the null that ends them, wait in one queue to keep their order. */
  function direction(link, from, to, inspect) {
    const queue = [];
    let timer = null;
    function flush() {
      clearTimeout(timer);
      while (queue.length > 0 && !silent && !link.lost) {
        const early = queue[0].at + delayMs - performance.now();
        if (early > 0) {
          timer = setTimeout(flush, early);
          return;
        }
        const { chunk } = queue.shift();
        if (chunk) to.write(chunk);
        else to.end();
      }
    }
    function enqueue(chunk) {
      queue.push({ chunk, at: performance.now() });
      flush();
    }
    from.on("data", (chunk) => inspect(chunk) && enqueue(chunk));
    from.on("error", () => {});
    from.on("end", () => enqueue(null));
    from.on("close", () => {
      if (!from.readableEnded) enqueue(null);
      if (to.destroyed) links.delete(link);
    });
    return flush;
  }

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const upstream = connect({ port: targetPort, host: "127.0.0.1", noDelay: true, allowHalfOpen: true });
    const link = { sockets: [client, upstream], lost: false, doomed: false };
    function request(chunk) {
      if (!link.doomed && drop?.left > 0 && drop.when(chunk)) {
        drop.left -= 1;
        link.doomed = true;
      }
      return true;
    }
    function answer() {
      if (!link.doomed) return true;
      proxy.dropped += 1;
      cut(link);
      return false;
    }
    link.flushes = [direction(link, client, upstream, request), direction(link, upstream, client, answer)];
    links.add(link);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();

  const proxy = {
    port,
    url: typeof target === "number" ? undefined : Object.assign(new URL(target), { port }).href,
    /** How many answers `dropAnswers` has swallowed. */
    dropped: 0,
    /** Passes nothing on, not even a close, and keeps every socket open. What was held arrives on `heal`. */
    silence() {
      silent = true;
    },
    /** The connections open now stay silent for good, as when a firewall forgets them. New ones work. */
    forget() {
      for (const link of links) link.lost = true;
    },
    /** Lets the next `count` requests whose bytes satisfy `when` arrive, and closes instead of answering. */
    dropAnswers(count = 1, when = () => true) {
      drop = { left: count, when };
    },
    /** Holds everything for at least `ms` in each direction. */
    delay(ms) {
      delayMs = ms;
    },
    /** Whether the connection that the target sees from this port is one of the proxy's. */
    carries: (from) => [...links].some((link) => link.sockets[1].localPort === from),
    /** Closes every open connection. */
    cut() {
      for (const link of links) cut(link);
    },
    heal() {
      silent = false;
      delayMs = 0;
      drop = null;
      for (const link of links) for (const flush of link.flushes) flush();
    },
    async close() {
      proxy.cut();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return proxy;
}
