import { readdir, readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";
import { z } from "zod";
import type { Actor } from "../acting/actor.ts";
import { HttpRefusal, readBody, send } from "../http.ts";
import { parseJson } from "../json.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { pageAction, perform } from "./actions.ts";
import { snapshotOf } from "./snapshot.ts";

const ASSETS = new URL("./assets/", import.meta.url);
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};
/** A burst of changes becomes one redraw. */
const REDRAW_DELAY_MS = 40;

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en-US", { timeZone });
    return true;
  } catch {
    return false;
  }
}

const lookout = z.object({
  user: z.string().optional(),
  channel: z.string().optional(),
  thread: z.string().optional(),
  limit: z.coerce.number().int().min(1).default(50),
  timeZone: z.string().refine(isTimeZone).catch("UTC"),
});

function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new HttpRefusal(400, z.prettifyError(parsed.error));
  return parsed.data;
}

async function sendAsset(name: string, response: ServerResponse): Promise<void> {
  if (!(await readdir(ASSETS)).includes(name)) throw new HttpRefusal(404, "Not found");
  const content = await readFile(new URL(name, ASSETS));
  response.writeHead(200, {
    "content-type": `${TYPES[extname(name)]}; charset=utf-8`,
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
  });
  response.end(content);
}

function streamChanges(workspace: Workspace, response: ServerResponse): void {
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
  let timer: NodeJS.Timeout | undefined;
  const announce = (): void => {
    timer = undefined;
    response.write("data: changed\n\n");
  };
  const unwatch = workspace.watch(() => {
    timer ??= setTimeout(announce, REDRAW_DELAY_MS);
  });
  response.on("close", () => {
    unwatch();
    clearTimeout(timer);
  });
  announce();
}

export async function servePage(
  { workspace, courier }: Omit<Actor, "person">,
  { pathname, searchParams }: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method === "POST" && pathname === "/page/act") {
    const action = parse(pageAction, parseJson(await readBody(request)));
    const person = workspace.directory.people.get(action.user);
    if (!person) throw new HttpRefusal(400, "No such person");
    return send(response, 200, await perform({ workspace, courier, person }, action));
  }
  if (request.method !== "GET") throw new HttpRefusal(405, "Method not allowed");
  if (pathname === "/page/changes") return streamChanges(workspace, response);
  if (pathname === "/page/state") {
    const snapshot = snapshotOf(workspace, parse(lookout, Object.fromEntries(searchParams)));
    return send(response, 200, { ...snapshot, connected: courier.connected() });
  }
  const isPage = pathname === "/" || pathname.startsWith("/archives/");
  return sendAsset(isPage ? "index.html" : pathname.slice(1), response);
}
