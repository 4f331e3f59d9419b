import type { Logger } from "pino";
import type { Database } from "../db/database.ts";
import type { Feed } from "../events/feed.ts";
import type { Guard } from "../guard/types.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Policy } from "../policy/types.ts";
import type { Keyring } from "../secrets/keyring.ts";

/** What every part of a replica shares. */
export interface Core {
  db: Database;
  ledger: Ledger;
  feed: Feed;
  keyring: Keyring;
  log: Logger;
  env: NodeJS.ProcessEnv;
  /** The policy in force; it can change between two calls. */
  policy(): Policy;
  /** An agent's guard, or the top-level one. */
  guard(agent?: string): Guard;
  /** The database's time in milliseconds, as last seen plus what has passed. Use it instead of `Date.now`. */
  now(): number;
}
