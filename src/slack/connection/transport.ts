import type { Receiver } from "@slack/bolt";
import type { FastifyInstance } from "fastify";

/** How clicks and commands reach this replica. */
export interface Transport {
  receiver: Receiver;
  start(): void;
  routes(app: FastifyInstance): void;
  connected(): boolean;
  stop(): Promise<void>;
}
