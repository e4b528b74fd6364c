import { AppError } from "../../../../shared/errors.ts";
import type { McpServer } from "../../../../shared/sessions/conversation/contract.ts";
import { MCP_CHECK_MS } from "../../../../shared/sessions/conversation/limits.ts";
import { childEnvironment, findUserProgram } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";
import type { AgentHost } from "../../agent.ts";
import { MCP_LIST_ARGUMENTS, parseMcpList } from "./mcp-list.ts";

export async function checkMcpServers({ config, log }: AgentHost, cwd: string): Promise<McpServer[]> {
  const [name = "", ...args] = config.claudeCommand;
  const program = await findUserProgram(name);
  if (!program) {
    throw new AppError("command_missing", "Claude Code was not found. Set claudeCommand in config.json.");
  }
  // A server that hangs is reported as failed, and does not take the others' results with it.
  const env = { ...childEnvironment(), MCP_TIMEOUT: String(MCP_CHECK_MS / 2) };
  try {
    const options = { cwd, env, timeoutMs: MCP_CHECK_MS };
    return parseMcpList(await run(program, [...args, ...MCP_LIST_ARGUMENTS], options));
  } catch (error) {
    // The error's own text would put the servers' commands, and any tokens in them, in the log.
    const { code, signal } = error as { code?: unknown; signal?: unknown };
    log.warn({ code, signal, cwd }, "the MCP servers could not be checked");
    throw new AppError("mcp_check_failed");
  }
}
