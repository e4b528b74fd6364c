import type { PermissionDetail } from "../../shared/inbox/contract.ts";

/** What a call is about, under the name that rules know its tool by. */
export interface Subject {
  tool: string;
  /** A command for Bash, a path for Edit and Read, an address for WebFetch. */
  target?: string;
  /** Why no rule may allow it. */
  doubt?: string;
}

const FAMILIES = {
  Bash: ["Bash", "Monitor", "PowerShell"],
  Edit: ["Edit", "Write", "MultiEdit", "NotebookEdit"],
  Read: ["Read", "Grep", "Glob"],
  WebFetch: ["WebFetch"],
};

/** The tools that differ only in how they do one thing share their rules. */
export function familyOf(tool: string): string | undefined {
  const isIt = (name: string): boolean => name.toLowerCase() === tool.toLowerCase();
  return Object.entries(FAMILIES).find(([, names]) => names.some(isIt))?.[0];
}

export function isQuestionOrPlan(tool: string): boolean {
  return /^(AskUserQuestion|ExitPlanMode)$/i.test(tool);
}

/** Such as `mcp__notes__*`, and not `mcp__*`. */
export function namesOneMcpServer(pattern: string): boolean {
  return /^mcp__[^*]+__[^*]*\*$/i.test(pattern);
}

/** In Claude Code's settings, `mcp__notes` stands for all of that server's tools. */
export function withMcpTools(tool: string): string {
  return /^mcp__(?!.*(__|\*))./i.test(tool) ? `${tool}__*` : tool;
}

/** Rules judge what a card would show, so that a past prompt is judged exactly as a new one. */
export function subjectOf({ tool, action, fields }: PermissionDetail): Subject {
  const field = (...names: string[]): string | undefined =>
    fields.find(({ name }) => names.includes(name))?.value;
  const family = familyOf(tool);
  switch (action.type) {
    case "command":
      return (field("dangerouslyDisableSandbox") ?? "false") === "false"
        ? { tool, target: action.command }
        : { tool, target: action.command, doubt: "It asks to leave the sandbox." };
    case "diff":
      return { tool: "Edit", target: action.path };
    case "url":
      return { tool, target: action.url };
    case "screen":
      return { tool, doubt: "It was read from the screen." };
    case "fields": {
      if (!family) return { tool };
      const file = family === "Edit" || family === "Read" ? field("file_path", "notebook_path") : undefined;
      if (file) return { tool: family, target: file };
      return { tool: family, target: field("command", "path"), doubt: `No rule allows ${tool}.` };
    }
  }
}
