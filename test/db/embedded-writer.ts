// A process for the tests to watch and to kill: it commits rows and prints each once it is acknowledged.
import { writeSync } from "node:fs";
import { sql } from "drizzle-orm";
import { driverError } from "../../src/db/database.ts";
import { openEmbedded } from "../../src/db/embedded/open.ts";

const [dataDir, count] = process.argv.slice(2);
const db = await openEmbedded(dataDir);
await db.orm.execute(sql`create table if not exists written (n serial, note text)`);
writeSync(1, "ready\n");
for (let round = 0; round < Number(count); round++) {
  try {
    // The ledger's way and everyone else's, in turns.
    if (round % 2 === 0)
      await db.line.ask("insert into written (note) values ($1) returning note", [`${round}`]);
    else await db.orm.transaction((tx) => tx.execute(sql`insert into written (note) values (${`${round}`})`));
    writeSync(1, `acknowledged ${round}\n`);
  } catch (error) {
    writeSync(1, `refused ${round}: ${driverError(error).message}\n`);
  }
}
await db.close();
