import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { inBench, MAIN } from "../rig/rig.ts";
import { assertDecided } from "./agents.ts";
import { newId, note } from "./inputs.ts";

export async function mcp({ service, scale, time, timeOnce, envFor }) {
  const [tools, runId] = [20 * scale, newId("run")];
  const server = [inBench("breadth/notes-server.mjs"), String(tools)];
  const proxy = [MAIN, "mcp", "--run", runId, "--", process.execPath, ...server];
  const clients = [];
  async function connect(args) {
    const client = new Client({ name: "bench", version: "1.0.0" });
    clients.push(client);
    const options = { command: process.execPath, args, env: envFor("support"), stderr: "ignore" };
    await client.connect(new StdioClientTransport(options));
    return client;
  }

  try {
    await timeOnce("MCP proxy: start", { samples: 3, bare: () => connect(server) }, () => connect(proxy));
    const [direct, guarded] = await Promise.all([connect(server), connect(proxy)]);

    const list = async (client, shown) => assert.equal((await client.listTools()).tools.length, shown);
    await time("MCP proxy: list", { size: `${tools} tools`, bare: () => list(direct, tools) }, () =>
      list(guarded, 1),
    );

    const call = async (client, args) => {
      const { content } = await client.callTool({ name: "save_note", arguments: args });
      assert.equal(content[0].text, args.text);
    };
    let calls = 0;
    const options = {
      size: `${scale} KB`,
      samples: 60,
      before: () => note(scale),
      bare: (args) => call(direct, args),
    };
    await time("MCP proxy: call", options, (args) => {
      calls += 1;
      return call(guarded, args);
    });
    await assertDecided(service, runId, calls);
  } finally {
    await Promise.all(clients.map((client) => client.close()));
  }
}
