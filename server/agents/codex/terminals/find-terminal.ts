import { z } from "zod";
import { SYSTEM } from "../../../platform/listeners.ts";
import { readProcessStart } from "../../../platform/process-start.ts";
import { listProcesses } from "../../../platform/processes.ts";
import type { AgentEvent } from "../../session.ts";
import type { AppServer } from "../app-server/client.ts";
import { isTerminal } from "./processes.ts";

/** Each terminal serves its threads a few tools over MCP, from a loopback port of its own. */
const TOOL_SERVER = { serverName: "codex_tui", detail: "toolsAndAuthOnly" };

const Servers = z.object({ data: z.array(z.object({ httpOrigin: z.string().nullish() })) });

export type Terminal = Pick<AgentEvent, "tmux"> & { pid: number };

/** Only its environment names a tmux server that no session has used yet. */
async function tmuxOf(pid: number): Promise<Terminal["tmux"]> {
  const env = (await readProcessStart(pid).catch(() => {}))?.env;
  const socket = env?.TMUX?.replace(/,\d+,-?\d+$/, "");
  return socket && env?.TMUX_PANE ? { socket, pane: env.TMUX_PANE } : null;
}

/**
 * The terminal that loaded a thread. `closed`: that has ended, and Codex keeps the thread for a while.
 * `none`: another kind of client loaded it, such as an editor.
 */
export async function findTerminal(
  server: AppServer,
  threadId: string,
): Promise<Terminal | "closed" | "none"> {
  const servers = await server
    .call("mcpServerStatus/list", { threadId, ...TOOL_SERVER }, Servers)
    .catch(() => {});
  const port = Number(/:(\d+)$/.exec(servers?.data[0]?.httpOrigin ?? "")?.[1]);
  if (!port) return "none";
  const [listeners, processes] = await Promise.all([SYSTEM.listeners().catch(() => {}), listProcesses()]);
  if (!listeners) return "none";
  const terminals = [...processes.values()].filter(isTerminal);
  const terminal =
    terminals.find(({ pid }) => listeners.some((one) => one.pid === pid && one.port === port)) ??
    // A thread that was resumed while it was still loaded keeps the port of its earlier terminal.
    terminals.findLast(({ command }) => / resume /.test(command) && command.includes(threadId));
  return terminal ? { pid: terminal.pid, tmux: await tmuxOf(terminal.pid) } : "closed";
}
