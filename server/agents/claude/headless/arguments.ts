// How a role's run is put to Claude Code.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HeadlessRun } from "../../headless.ts";

const READING_TOOLS = ["Bash", "Read", "Grep", "Glob"];
const WRITING_TOOLS = ["Edit", "Write", "NotebookEdit"];

function commandRules(command: string): string[] {
  const escaped = command.replace(/[\\()]/g, "\\$&");
  return [`Bash(${escaped})`, `Bash(${escaped}:*)`];
}

/** The prompt itself goes to standard input. What is long or secret goes into files in `folder`. */
export function headlessArguments(run: HeadlessRun, folder: string, rulesHook: object): string[] {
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
    hooks: {
      PreToolUse: [
        { hooks: [rulesHook] },
        ...(rewriter ? [{ matcher: "Bash", hooks: [{ type: "command", command: rewriter }] }] : []),
      ],
    },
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
    run.model ? [`--model=${run.model}`] : [],
  ].flat();
}

/** The reply of a run's `rewriter`, which is a hook. It grants nothing: the rules then judge the new command. */
export function rewriteCommand(payload: string, rewrite: (command: string) => string): string {
  const { tool_input: input } = JSON.parse(payload) as { tool_input: { command: string } };
  const updatedInput = { ...input, command: rewrite(input.command) };
  return JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } });
}
