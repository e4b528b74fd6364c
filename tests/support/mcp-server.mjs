// The least MCP server that Claude Code will talk to. Its one tool can wait for a file to appear.
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: [{ name: "save", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }],
  }),
  async "tools/call"({ arguments: { title, waitFor } }) {
    while (waitFor && !existsSync(waitFor)) await sleep(50);
    return { content: [{ type: "text", text: `Saved ${title}` }] };
  },
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const result = await METHODS[method]?.(params);
    const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  })
  .on("close", () => process.exit());
