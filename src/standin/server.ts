import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { FaultQueue } from "./api/faults.ts";
import { createMethods } from "./api/methods.ts";
import { WebApi } from "./api/web-api.ts";
import type { Courier } from "./delivery/courier.ts";
import type { Sockets } from "./delivery/sockets.ts";
import { HttpRefusal, isLocal, send } from "./http.ts";
import { servePage } from "./page/routes.ts";
import type { Workspace } from "./workspace/workspace.ts";

export interface Parts {
  workspace: Workspace;
  sockets: Sockets;
  courier: Courier;
  faults: FaultQueue;
}

export async function listen({ workspace, sockets, courier, faults }: Parts, port: number): Promise<Server> {
  const api = new WebApi(workspace, createMethods(sockets), faults);

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isLocal(request))
      throw new HttpRefusal(403, "The stand-in answers its own page and local programs only");
    const url = new URL(request.url ?? "/", workspace.url);
    const [, area, name = ""] = url.pathname.split("/");
    if (area === "api") return api.call(name, request, response);
    if (area === "response") return api.respond(name, request, response);
    return servePage({ workspace, courier }, url, request, response);
  }

  const server = createServer((request, response) => {
    route(request, response).catch((error: Error) => {
      if (response.headersSent) response.destroy();
      else
        send(response, error instanceof HttpRefusal ? error.status : 500, {
          ok: false,
          error: error.message,
        });
    });
  });
  // Closing idle connections would race with a client's next call and look like a fault that nobody injected.
  server.keepAliveTimeout = 0;
  server.on("upgrade", (request, stream, head) => {
    if (faults.outage || !isLocal(request)) stream.destroy();
    else sockets.upgrade(request, stream, head);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}
