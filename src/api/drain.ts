import type { Socket } from "node:net";
import type { Logger } from "pino";
import type { Api } from "./api.ts";

const GRACE_MS = 8000;
const SWEEP_MS = 50;

/**
 * Node closes only the connections that are idle when the server closes. One that is answered a moment later,
 * or has never been used, would hold the shutdown up for as long as its client keeps it.
 */
export function drainOnClose(app: Api, log: Logger): void {
  const { server } = app;
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });

  app.addHook("preClose", async () => {
    const sweep = setInterval(() => {
      server.closeIdleConnections();
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    }, SWEEP_MS).unref();
    const deadline = setTimeout(() => {
      log.warn({ connections: sockets.size }, "requests that did not finish in time were cut");
      server.closeAllConnections();
    }, GRACE_MS).unref();
    server.once("close", () => {
      clearInterval(sweep);
      clearTimeout(deadline);
    });
  });
}
