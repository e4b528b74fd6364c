import { z } from "zod";
import { LIST_COMMANDS_MS } from "../../../../shared/sessions/steering/limits.ts";
import { parseJson } from "../../../platform/json.ts";
import { childEnvironment, findUserProgram } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";
import type { AgentHost, SlashCommand } from "../../agent.ts";
import type { AgentSession } from "../../session.ts";
import { accountEnvironment } from "../settings/accounts.ts";

/**
 * Asks Claude Code for its commands as the Agent SDK does, so the list has the user's own commands,
 * skills and plugins. It reaches no model, starts no MCP server, runs no hook and stores nothing.
 */
const LIST_COMMANDS = {
  args: [
    ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ...["--no-session-persistence", "--strict-mcp-config", "--settings", '{"disableAllHooks":true}'],
  ],
  input: `${JSON.stringify({ type: "control_request", request_id: "1", request: { subtype: "initialize" } })}\n`,
};

/** Claude Code leaves the commands that need a terminal out of that list. */
const INTERACTIVE: SlashCommand[] = Object.entries({
  "add-dir": "Add a working folder",
  clear: "Start a new conversation",
  compact: "Summarise the conversation to free up context",
  exit: "End Claude Code",
  export: "Export the conversation",
  help: "Show help",
  hooks: "Show the hooks",
  memory: "Edit the memory files",
  model: "Choose the model",
  permissions: "Show the permission rules",
  plan: "Go into plan mode",
  resume: "Go on with an earlier conversation",
  rewind: "Go back to an earlier point",
  status: "Show the version, model and account",
  theme: "Choose the terminal's theme",
}).map(([name, description]) => ({ name, description }));

const Listing = z.object({
  response: z.object({
    response: z.object({
      commands: z.array(z.object({ name: z.string(), description: z.string().catch("") })),
    }),
  }),
});

function parseCommands(output: string): SlashCommand[] {
  const listed = output
    .split("\n")
    .flatMap((line) => parseJson(line, Listing)?.response.response.commands ?? []);
  const missing = INTERACTIVE.filter(({ name }) => !listed.some((command) => command.name === name));
  return [...listed.filter(({ name }) => !name.startsWith("__")), ...missing];
}

export async function listCommands(
  { config, log }: AgentHost,
  { cwd, conversationId, account }: AgentSession,
): Promise<SlashCommand[]> {
  const [name = "", ...args] = config.claudeCommand;
  // A headless run skips the trust dialog, and a session has a conversation only once it is past that.
  const program = conversationId && (await findUserProgram(name));
  if (!program) return parseCommands("");
  const env = { ...childEnvironment(), ...(account && accountEnvironment(account)) };
  const options = { cwd, env, input: LIST_COMMANDS.input, timeoutMs: LIST_COMMANDS_MS };
  const output = await run(program, [...args, ...LIST_COMMANDS.args], options).catch(({ code, signal }) => {
    log.warn({ code, signal, cwd }, "the commands could not be listed");
    return "";
  });
  return parseCommands(output);
}

/** How a prompt names a file. An unfinished one, a folder, is left open for the rest. */
export function mention(path: string): string {
  const isFolder = path.endsWith("/");
  if (/\s/.test(path)) return isFolder ? `@"${path}` : `@"${path}" `;
  return isFolder ? `@${path}` : `@${path} `;
}
