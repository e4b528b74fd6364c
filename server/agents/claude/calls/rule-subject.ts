// Claude Code's tools, as rules see them.

import type { PermissionDetail } from "../../../../shared/inbox/contract.ts";
import type { Act } from "../../../../shared/inbox/rules/act.ts";
import type { Tools } from "../../agent.ts";
import type { ToolCall } from "./tools.ts";

const BY_RULE_TOOL = {
  Bash: ["Bash", "Monitor", "PowerShell"],
  Edit: ["Edit", "Write", "MultiEdit", "NotebookEdit"],
  Read: ["Read", "Grep", "Glob"],
  WebFetch: ["WebFetch"],
};

/** The built-in tools that take no pattern. */
const OTHER_TOOLS: string[] = `
  Agent Artifact CronCreate CronDelete CronList EnterPlanMode EnterWorktree ExitWorktree ListAgents
  ListMcpResourcesTool LSP PushNotification ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup
  SendMessage Skill TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebSearch
  Workflow
`
  .trim()
  .split(/\s+/);

/** The tools that differ only in how they do one thing share their rules. */
function ruleToolOf(tool: string): string | undefined {
  const isIt = (name: string): boolean => name.toLowerCase() === tool.toLowerCase();
  return Object.entries(BY_RULE_TOOL).find(([, names]) => names.some(isIt))?.[0];
}

export function isQuestionOrPlan(tool: string): boolean {
  return /^(AskUserQuestion|ExitPlanMode)$/i.test(tool);
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Undefined for a question or a plan, which no rule answers. */
export function actOf({ tool, input }: ToolCall): Act | undefined {
  if (isQuestionOrPlan(tool)) return undefined;
  const ruleTool = ruleToolOf(tool);
  const [command, url] = [textOf(input.command), textOf(input.url)];
  const path = textOf(input.file_path ?? input.notebook_path);
  const doubt = `No rule allows ${tool}.`;
  if (ruleTool === "Bash" && command !== undefined) {
    if (tool !== "Bash") return { tool, type: "command", command, doubt };
    return String(input.dangerouslyDisableSandbox ?? false) === "false"
      ? { tool, type: "command", command }
      : { tool, type: "command", command, doubt: "It asks to leave the sandbox." };
  }
  if (ruleTool === "WebFetch" && url !== undefined) return { tool, type: "fetch", url };
  if (tool === "Grep")
    return { tool, type: "search", path: textOf(input.path) ?? ".", only: textOf(input.glob), doubt };
  if (tool === "Glob") return { tool, type: "read", path: textOf(input.path) ?? ".", doubt };
  if (path !== undefined && (ruleTool === "Edit" || ruleTool === "Read"))
    return { tool, type: ruleTool === "Edit" ? "write" : "read", path };
  return ruleTool ? { tool: ruleTool, type: "other", doubt } : { tool, type: "other" };
}

/** The same for a past request, of which only the card was kept. */
function actOnCard({ tool, action, fields }: PermissionDetail): Act | undefined {
  if (action.type === "screen") return { tool, type: "other", doubt: "It was read from the screen." };
  const rest = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  return actOf({
    tool,
    input: { ...rest, ...(action.type === "diff" ? { file_path: action.path } : action) },
  });
}

/** In `dontAsk` mode, Claude Code refuses whatever it would ask about, without saying why. */
export function nobodyCanBeAsked({ headless, mode }: { headless: boolean; mode: string | null }): boolean {
  return headless || mode === "dontAsk";
}

/** For a call that writes a file: only which file. */
export function withoutContent(call: ToolCall): ToolCall {
  const act = actOf(call);
  return act?.type === "write" ? { tool: call.tool, input: { file_path: act.path } } : call;
}

export const TOOLS: Tools = { ruleToolOf, others: OTHER_TOOLS, isQuestionOrPlan, actOnCard };
