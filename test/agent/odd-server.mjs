// An MCP server whose tools are valid by the protocol, and awkward for providers and for the SDK's client.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const form = (kind, field) => ({
  properties: { kind: { const: kind }, [field]: { type: "string" } },
  required: [field],
});
const tools = [
  { name: "bare", inputSchema: {} },
  { name: "either", inputSchema: { oneOf: [form("page", "url"), form("note", "text")] } },
  {
    name: "lists",
    inputSchema: { properties: { any: { type: "array" }, pair: { type: "array", items: [{ type: "number" }] } } },
  },
  { name: "loose", inputSchema: {}, outputSchema: { type: "object", required: ["id"] } },
  { name: "wordy", inputSchema: {} },
  ...Array.from({ length: Number(process.argv[2]) }, (_, index) => ({ name: `spare${index}` })),
].map((tool) => ({
  ...tool,
  inputSchema: { type: "object", ...tool.inputSchema },
  annotations: { readOnlyHint: true, openWorldHint: false },
}));

const server = new Server({ name: "odd", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params: { name } }) => ({
  isError: name === "wordy",
  content: [{ type: "text", text: name === "wordy" ? "at line 1\n".repeat(50_000) : `${name} was done` }],
}));
await server.connect(new StdioServerTransport());
