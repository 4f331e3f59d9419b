import { Command } from "commander";
import { Refusal } from "../../errors.ts";
import { parsePort } from "../numbers.ts";
import { say } from "../terminal.ts";

export function demoCommand(): Command {
  return new Command("demo")
    .description("Try it with an example agent and a local stand-in for Slack; nothing is kept")
    .option("--port <number>", "the page's port (default: any free one)", parsePort)
    .action(demo);
}

async function demo({ port }: { port?: number }): Promise<void> {
  // Nothing is kept, so there is nothing to wait for. The demo removes its folder on exit.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
  say("Starting the service on a temporary database…");
  const { startDemo } = await import("../../demo/demo.ts");
  const { slack, service, tour, operatorKey, policyPath } = await startDemo({ port, print: say }).catch(
    (error) => {
      if (error.code !== "EADDRINUSE") throw error;
      throw new Refusal("unavailable", `Port ${port} is taken. Leave out --port to get a free one.`);
    },
  );
  say(
    "",
    `  Open ${slack.url}`,
    "",
    'The page stands in for Slack. "Viewing as" switches between its people:',
    "  Meera, Kiran  approve refunds, and are finance",
    "  Omar          is on call, so he can use /agent-kill",
    "  Sam           is security",
    "  Olga          owns the agent, and gets what is escalated",
    "",
    `The policy is ${policyPath}`,
    "To use the command line as Omar, in another terminal:",
    `  export COUNTERSIGN_URL=${service.url} COUNTERSIGN_KEY=${operatorKey}`,
    `  node ${JSON.stringify(process.argv[1])} pending`,
    "",
    "Ctrl-C stops the demo and removes its data.",
    "",
  );
  await tour.repeat();
}
