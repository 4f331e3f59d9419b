import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { FastifyBaseLogger, FastifyInstance } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { Principal } from "../policy/types.ts";

export type Api = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

declare module "fastify" {
  interface FastifyContextConfig {
    /** Whose keys may call the route. One that names nobody is closed to all. */
    roles?: Principal["role"][];
  }
  interface FastifyRequest {
    principal: Principal;
    /** As received: a body sent in chunks declares no length. */
    bodyBytes: number;
  }
}
