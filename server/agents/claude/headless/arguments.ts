// How a role's run is put to Claude Code.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export interface HeadlessRun {
  model: string;
  /** Added to Claude Code's own system prompt. */
  rolePrompt: string;
  resultSchema: object;
  /** Permission rules, as Claude Code writes them. Commands that only read need none. */
  allow: string[];
  /** Commands that it may run, with further arguments. */
  commands: string[];
  deniedCommands: string[];
  /** Null for a role that may write nothing. Paths are relative to the working folder. */
  writes: { except: string[]; buildFolder: string } | null;
  /** A command line that gets each shell command first, and answers through `rewriteCommand`. */
  rewriter: string | null;
  /** The folder whose CLAUDE.md and rules it follows. It can read all of that folder. */
  project: string | null;
  mcpServers: Record<string, unknown>;
}

/** Where a project keeps its instructions for Claude Code. */
export const PROJECT_GUIDES = ["CLAUDE.md", ".claude/CLAUDE.md"];

const READING_TOOLS = ["Bash", "Read", "Grep", "Glob"];
const WRITING_TOOLS = ["Edit", "Write", "NotebookEdit"];

function commandRules(command: string): string[] {
  const escaped = command.replace(/[\\()]/g, "\\$&");
  return [`Bash(${escaped})`, `Bash(${escaped}:*)`];
}

/** The prompt itself goes to standard input. What is long or secret goes into files in `folder`. */
export function headlessArguments(run: HeadlessRun, folder: string): string[] {
  const saved = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const { writes, rewriter, project } = run;
  const allow = [...run.allow, ...run.commands.flatMap(commandRules)];
  // Claude Code holds the files that `tee` writes to the Edit rules, as it does a redirection.
  if (writes) allow.push("Edit(./**)", `Edit(/${writes.buildFolder}/**)`, "Bash(tee:*)");
  const deny = [
    ...run.deniedCommands.flatMap(commandRules),
    ...(writes ? writes.except.map((path) => `Edit(./${path})`) : WRITING_TOOLS),
  ];
  const named = run.allow
    .map((rule) => rule.replace(/\(.*/s, ""))
    .filter((name) => !name.startsWith("mcp__"));
  const tools = new Set([...READING_TOOLS, ...(writes ? WRITING_TOOLS : []), ...named]);
  const settings = {
    permissions: { allow, deny, additionalDirectories: writes ? [writes.buildFolder] : [] },
    hooks: rewriter
      ? { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: rewriter }] }] }
      : {},
  };
  return [
    ["--print", "--verbose", "--no-session-persistence", "--strict-mcp-config"],
    ["--output-format", "stream-json"],
    ["--permission-mode", "dontAsk"],
    // The user's rules would widen the allowlist, and the project's can be written by a role.
    ["--setting-sources", ""],
    // With no setting source, CLAUDE.md is loaded only from a folder that is added.
    project ? ["--add-dir", project] : [],
    ["--settings", JSON.stringify(settings)],
    ["--tools", [...tools].join(",")],
    ["--mcp-config", saved("mcp.json", JSON.stringify({ mcpServers: run.mcpServers }))],
    ["--json-schema", JSON.stringify(run.resultSchema)],
    ["--append-system-prompt-file", saved("role.md", run.rolePrompt)],
    [`--model=${run.model}`],
  ].flat();
}

export function headlessEnvironment(keepApiKey: boolean): NodeJS.ProcessEnv {
  return {
    ...(keepApiKey ? {} : { ANTHROPIC_API_KEY: undefined }),
    CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1",
    // Memory would be a channel between roles.
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    // The rules' paths are relative, so a `cd` must not last.
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
  };
}

/** The hook's reply. It grants nothing: the rules then judge the new command. */
export function rewriteCommand(payload: string, rewrite: (command: string) => string): string {
  const { tool_input: input } = JSON.parse(payload) as { tool_input: { command: string } };
  const updatedInput = { ...input, command: rewrite(input.command) };
  return JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } });
}
