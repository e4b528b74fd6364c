// The least MCP server that Claude Code will talk to. Its one tool can wait for a file to appear,
// or ask for a form to be filled in.
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

const asked = new Map();

function elicit(params) {
  const id = `form-${asked.size}`;
  send({ id, method: "elicitation/create", params });
  return new Promise((resolve) => asked.set(id, resolve));
}

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: [{ name: "save", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }],
  }),
  async "tools/call"({ arguments: { title, waitFor, form } }) {
    if (form) return { content: [{ type: "text", text: JSON.stringify(await elicit(form)) }] };
    while (waitFor && !existsSync(waitFor)) await sleep(50);
    return { content: [{ type: "text", text: `Saved ${title}` }] };
  },
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params, result: answer } = JSON.parse(line);
    if (!method) return asked.get(id)?.(answer);
    if (id === undefined) return;
    const result = await METHODS[method]?.(params);
    const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    send({ id, ...reply });
  })
  .on("close", () => process.exit());
