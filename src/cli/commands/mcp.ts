import { randomUUID } from "node:crypto";
import { Command, InvalidArgumentError } from "commander";
import { identify } from "../../client/identity.ts";
import { Countersign } from "../../client/index.ts";
import { Refusal } from "../../errors.ts";
import type { Link } from "../../mcp/upstream.ts";
import { parseWhole } from "../numbers.ts";

interface McpFlags {
  url?: URL;
  header?: Record<string, string>;
  user?: string;
  run?: string;
  wait: number;
}

// Clients give up at 60 s, and the tool needs some of that to run.
const DEFAULT_WAIT_SECONDS = 40;

export function mcpCommand(): Command {
  return new Command("mcp")
    .description("Guard an MCP server's tools, with no change to it or to its client")
    .usage("[options] -- COMMAND [ARGS...] | --url URL")
    .argument("[command...]", "the stdio server to start")
    .option("--url <url>", "a Streamable HTTP server to guard instead", parseUrl)
    .option(
      "--header <header>",
      "'Name: value' for that server; $NAME is read from the environment",
      addHeader,
    )
    .option("--user <user>", "on whose behalf the agent acts (default: $COUNTERSIGN_USER)")
    .option("--run <id>", "the run's id (default: a new one for each start)")
    .option(
      "--wait <seconds>",
      "how long to wait for a reviewer before answering 'call again'",
      parseWhole,
      DEFAULT_WAIT_SECONDS,
    )
    .action(serveProxy);
}

async function serveProxy(command: string[], flags: McpFlags): Promise<void> {
  const countersign = new Countersign();
  const user = flags.user ?? (process.env.COUNTERSIGN_USER || undefined);
  const run = { id: flags.run ?? `mcp-${randomUUID()}`, user };
  // Refuses a bad id or user now, and not at each tool call.
  identify(run);
  const [link, { McpProxy }] = await Promise.all([connect(command, flags), import("../../mcp/proxy.ts")]);
  const { stdin: input, stdout: output } = process;
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => input.destroy());
  process.stderr.write(`countersign: guarding MCP tools as run ${run.id}\n`);

  const gone = await new McpProxy(countersign, link, {
    run,
    waitMs: flags.wait * 1000,
    input,
    output,
  }).serve();
  if (gone === "server") throw new Refusal("unavailable", "The MCP server has stopped");
}

async function connect([program, ...args]: string[], { url, header }: McpFlags): Promise<Link> {
  if (url && !program) return (await import("../../mcp/http-link.ts")).httpLink(url, header ?? {});
  if (program && !url && !header) return (await import("../../mcp/stdio-link.ts")).stdioLink(program, args);
  throw new Refusal("invalid", "Give either `-- COMMAND` or `--url URL`; --header goes with --url");
}

function parseUrl(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new InvalidArgumentError("It must start with http:// or https://.");
}

/** Refuses without quoting the header, which usually holds a token. */
function addHeader(text: string, headers: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^\s*([\w-]+)\s*:(.*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new Refusal("invalid", "--header must look like 'Name: value'");
  const expanded = value.trim().replace(/\$\{(\w+)\}|\$(\w+)/g, (_, braced?: string, bare?: string) => {
    const variable = braced ?? bare ?? "";
    const found = process.env[variable];
    if (!found) throw new Refusal("invalid", `--header ${name} needs the environment variable ${variable}`);
    return found;
  });
  return { ...headers, [name]: expanded };
}
