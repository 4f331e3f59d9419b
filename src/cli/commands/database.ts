import { Command } from "commander";
import type { Place } from "../../backup/commands.ts";
import { DEFAULTS } from "../../setup/defaults.ts";
import { say } from "../terminal.ts";

type Flags = { dataDir: string };

const actions = (): Promise<typeof import("../../backup/commands.ts")> => import("../../backup/commands.ts");
const placeOf = ({ dataDir }: Flags): Place => ({ url: process.env.DATABASE_URL, dataDir });

export function databaseCommand(): Command {
  const database = new Command("database").description("Back up, restore or move the stored data");
  const command = (name: string, description: string): Command =>
    database
      .command(name)
      .description(description)
      .option(
        "--data-dir <folder>",
        "where the embedded database lives; stop its service first",
        DEFAULTS.dataDir,
      );

  command("backup", "Write the database at DATABASE_URL, or else the embedded one, to a file")
    .argument("<file>", "a new file")
    .action(async (file: string, flags: Flags) =>
      say(...(await (await actions()).backUp(placeOf(flags), file))),
    );
  command("restore", "Load a backup into the empty database at DATABASE_URL, or else a new data directory")
    .argument("<file>", "a file from `database backup`")
    .action(async (file: string, flags: Flags) =>
      say(...(await (await actions()).restore(placeOf(flags), file))),
    );
  command("copy", "Copy the embedded database into the empty Postgres database at DATABASE_URL").action(
    async (flags: Flags) => say(...(await (await actions()).copyToPostgres(placeOf(flags)))),
  );
  return database;
}
