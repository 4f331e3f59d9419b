import { type DestinationStream, type Logger, pino } from "pino";
import { driverError } from "../db/database.ts";

/** Errors are logged as `err` and cut down here, since their other members hold requests and parameters. */
export function createLog(level: string, destination?: DestinationStream): Logger {
  const err = (error: unknown): object => {
    const { name, code, message, stack } = driverError(error);
    // Postgres quotes the offending value in its data errors.
    return code?.startsWith?.("22") ? { name, code } : { name, code, message, stack };
  };
  return pino({ level, serializers: { err } }, destination);
}
