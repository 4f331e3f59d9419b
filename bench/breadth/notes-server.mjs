// An MCP server that does next to nothing, so that the proxy's cost shows.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "notes", version: "1.0.0" });
const inputSchema = { text: z.string(), items: z.array(z.unknown()) };
const echo = ({ text }) => ({ content: [{ type: "text", text }] });
server.registerTool("save_note", { inputSchema }, echo);
for (let n = 1; n < Number(process.argv[2]); n += 1) server.registerTool(`other_${n}`, { inputSchema }, echo);
await server.connect(new StdioServerTransport());
