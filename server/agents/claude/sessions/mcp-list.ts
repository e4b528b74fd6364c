import { stripVTControlCharacters } from "node:util";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import type { McpServer } from "../../../../shared/sessions/conversation/contract.ts";

export const MCP_LIST_ARGUMENTS = ["mcp", "list"];

// "name: command - ✔ Connected". The command is left out: it can hold a token.
const SERVER_LINE = /^(.+?): .* - [^\w\s] ([A-Z].*)$/u;

const STATES: [RegExp, McpServer["state"]][] = [
  [/^Connected$/, "connected"],
  [/^Needs auth|\bHTTP 401\b/, "needs-login"],
  [/^(Failed|Connection error)|\bfailed\b/, "failed"],
];

export function parseMcpList(output: string): McpServer[] {
  return stripVTControlCharacters(output)
    .split("\n")
    .flatMap((line) => {
      const [, name, detail] = SERVER_LINE.exec(line.trim()) ?? [];
      if (!name || !detail) return [];
      const state = STATES.find(([words]) => words.test(detail))?.[1] ?? "other";
      return [{ name: oneLine(name, 100), state, detail: oneLine(detail, 300) }];
    });
}
