import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { localServer } from "../client/faults.ts";
import { CLI, ROOT, startNode } from "../client/processes.ts";
import { until, useShop } from "../client/shop.ts";
import { freePort } from "../support/cluster.ts";

const shop = useShop({
  tools: {
    read_text_file: { risk: "read" },
    list_allowed_directories: { risk: "read" },
    slow_report: { risk: "read" },
    write_file: {
      risk: "write",
      args: { path: { type: "string" }, content: { type: "string", editable: true } },
    },
  },
});
const FILESYSTEM = [process.execPath, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"];
const textOf = (result) => result.content.map(({ text }) => text).join("\n");

async function connect(args, env = {}, client = new Client({ name: "test", version: "1" })) {
  const runId = crypto.randomUUID();
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...CLI, "mcp", "--run", runId, ...args],
      env: { ...shop.env, ...env },
      cwd: ROOT,
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  return {
    client,
    runId,
    call: (name, args, options) => client.callTool({ name, arguments: args }, undefined, options),
  };
}

function folder() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "countersign-mcp-")));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

test("the filesystem server's tools are hidden, denied, asked about and edited", async () => {
  const directory = folder();
  const { client, call, runId } = await connect(["--wait", "1", "--", ...FILESYSTEM, directory]);
  expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
    "list_allowed_directories",
    "read_text_file",
    "write_file",
  ]);
  expect(await call("create_directory", { path: join(directory, "new") })).toMatchObject({ isError: true });
  expect(existsSync(join(directory, "new"))).toBe(false);

  const path = join(directory, "note.txt");
  expect(textOf(await call("write_file", { path, content: "draft" }))).toContain("Call the tool again");
  expect(textOf(await call("write_file", { content: "draft", path }))).toContain("Call the tool again");
  expect(existsSync(path)).toBe(false);
  const [card] = await shop.cards(runId, 1);
  await shop.approve(card, { content: "final" });
  expect(textOf(await call("write_file", { path, content: "draft" }))).toMatch(
    /Do not redo the original.*Successfully wrote/s,
  );
  expect(readFileSync(path, "utf8")).toBe("final");
  expect((await shop.record(card.id)).status).toBe("succeeded");
  expect(textOf(await call("read_text_file", { path }))).toBe("final");

  // Once it has run, the same call is a new request, whose card closes when the client goes.
  await call("write_file", { path, content: "draft" });
  const [second] = await shop.cards(runId, 1);
  await client.close();
  await until(async () => expect((await shop.record(second.id)).status).toBe("cancelled"));
});

test("rejections, the server's own failures and cancellations end as they should", async () => {
  const directory = folder();
  const { call, runId } = await connect(["--", ...FILESYSTEM, directory]);
  const rejected = call("write_file", { path: join(directory, "a"), content: "x" });
  await shop.reject((await shop.cards(runId))[0], "Not that file");
  expect(textOf(await rejected)).toContain("Not that file");

  const failing = call("write_file", { path: join(directory, "missing", "b"), content: "x" });
  const [failed] = await shop.cards(runId);
  await shop.approve(failed);
  expect((await failing).isError).toBe(true);
  expect((await shop.record(failed.id)).status).toBe("failed");

  const user = new AbortController();
  const cancelled = expect(
    call("write_file", { path: join(directory, "c"), content: "x" }, { signal: user.signal }),
  ).rejects.toThrow();
  const [card] = await shop.cards(runId);
  user.abort();
  await cancelled;
  await until(async () => expect((await shop.record(card.id)).status).toBe("cancelled"));
});

test("the server's own requests pass through to the client", async () => {
  const root = folder();
  const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  const { call } = await connect(["--", ...FILESYSTEM, folder()], {}, client);
  await until(async () => expect(textOf(await call("list_allowed_directories"))).toContain(root));
});

test("nothing is forwarded while the service is down", async () => {
  const directory = folder();
  const { call } = await connect(["--", ...FILESYSTEM, directory], {
    COUNTERSIGN_URL: `http://127.0.0.1:${await freePort()}`,
  });
  const path = join(directory, "a");
  expect(textOf(await call("write_file", { path, content: "x" }))).toContain(
    "not run: Cannot reach Countersign",
  );
  expect(existsSync(path)).toBe(false);
});

test("an HTTP server is guarded, a kill cancels its work, and a resume lets it work again", async () => {
  const server = new McpServer({ name: "reports", version: "1" });
  const signals = [];
  server.registerTool("drop_table", {}, () => ({ content: [] }));
  server.registerTool("slow_report", {}, async ({ signal }) => {
    if (signals.push(signal) === 1) await until(() => expect(signal.aborted).toBe(true));
    return { content: [{ type: "text", text: "The report" }] };
  });
  server.registerResource("motto", "note://motto", {}, ({ href }) => ({
    contents: [{ uri: href, text: "Measure twice" }],
  }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "session" });
  await server.connect(transport);
  const headers = [];
  const url = await localServer((request, response) => {
    headers.push(request.headers);
    transport.handleRequest(request, response);
  });

  const { client, call, runId } = await connect(["--url", url, "--header", "Authorization: Bearer $TOKEN"], {
    TOKEN: "upstream",
  });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["slow_report"]);
  expect((await client.readResource({ uri: "note://motto" })).contents[0].text).toBe("Measure twice");
  expect(headers.at(-1)).toMatchObject({
    authorization: "Bearer upstream",
    "mcp-protocol-version": expect.any(String),
  });

  const running = call("slow_report");
  await until(() => expect(signals).toHaveLength(1));
  const kill = await shop.kill("run", runId, "Looping");
  expect(textOf(await running)).toMatch(/may or may not have taken effect.*Looping/);
  await until(() => expect(signals[0].aborted).toBe(true));
  expect((await call("slow_report")).isError).toBe(true);
  await shop.resume(kill);
  expect(textOf(await call("slow_report"))).toBe("The report");
});

test("the server does not get the agent's key, and its exit ends the proxy", async () => {
  const server = [
    process.execPath,
    "-e",
    "console.log(JSON.stringify({ key: process.env.COUNTERSIGN_KEY ?? null }))",
  ];
  const { code, stdout, stderr } = await startNode([...CLI, "mcp", "--", ...server], shop.env).finished;
  expect(JSON.parse(stdout)).toEqual({ key: null });
  expect(stderr).toContain("The MCP server has stopped");
  expect(code).not.toBe(0);
});

test.each([
  [[], "Give either"],
  [["--", "no-such-program-here"], "Cannot start the MCP server"],
])("a wrong command line says why: %j", async (args, cause) => {
  const { code, stderr } = await startNode([...CLI, "mcp", ...args], shop.env).finished;
  expect(stderr).toContain(cause);
  expect(code).not.toBe(0);
});
