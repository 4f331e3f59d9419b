import { Command } from "commander";
import { type InitOptions, init } from "../../setup/init.ts";
import { createAppLink } from "../../setup/slack-app.ts";
import { say } from "../terminal.ts";

export function initCommand(): Command {
  return new Command("init")
    .description("Write a policy, keys and an env file, and print the link that creates the Slack app")
    .argument("[folder]", "where to write them", ".")
    .option("--reviewer <email>", "who approves and is on call: an email address or a Slack user id")
    .option("--channel <name>", "where cards and alerts go", "approvals")
    .option("--http <url>", "the service's public HTTPS address, to use HTTP in place of Socket Mode")
    .option("--link", "write nothing, and print only the link")
    .action((folder: string, flags: InitOptions & { link?: boolean }) => {
      if (flags.link) say(createAppLink(flags.http));
      else say(...init(folder, flags));
    });
}
