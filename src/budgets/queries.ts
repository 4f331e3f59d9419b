import { eq } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { meters } from "../ledger/schema.ts";
import type { Meter } from "./meter.ts";

export async function getMeter(orm: Orm, id: string): Promise<Meter | undefined> {
  const [row] = await orm.select({ doc: meters.doc }).from(meters).where(eq(meters.key, id));
  return row && (JSON.parse(row.doc) as Meter);
}
