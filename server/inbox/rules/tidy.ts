import { posix } from "node:path";
import { AppError } from "../../../shared/errors.ts";
import { RULE_TOOLS } from "../../../shared/inbox/rules/act.ts";
import type { RuleDraft } from "../../../shared/inbox/rules/contract.ts";
import { folded } from "../../../shared/platform/folded.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Tools } from "../../agents/agent.ts";
import { withLookups } from "../../platform/file-lookups.ts";
import { resolveFolder } from "../../sessions/launch.ts";
import { realPattern } from "./syntax/paths.ts";
import { doubtAbout } from "./syntax/programs.ts";
import { readPattern, readShell } from "./syntax/shell.ts";
import { textFits } from "./syntax/wildcards.ts";

function refuse(message: string): never {
  throw new AppError("bad_rule", message);
}

function tidyCommand({ effect, pattern: typed }: RuleDraft): string {
  // Claude Code's settings write "any further words" as `:*`.
  const pattern = typed.replace(/:\*$/, " *");
  const words = readPattern(pattern);
  if (effect === "allow" && (words[0] ?? "*").includes("*"))
    refuse("Name the program to allow, such as git status.");
  if (!pattern) return pattern;
  const never = effect === "allow" && doubtAbout(words);
  if (never) refuse(`${never} So it is always asked, and no rule can allow it.`);
  // Parsed behind a dummy program, `x`, so that only the pattern's syntax is checked.
  const { commands, files, doubt } = readShell(
    `x ${pattern.replace(effect === "allow" ? /\*/g : /[*~]/g, "x")}`,
  );
  if (commands.length > 1 || files.length || /^\w+=/.test(pattern)) {
    refuse(
      "A pattern is one command, with no pipe, list, variable or redirection. Make a rule for each part.",
    );
  }
  return doubt ? refuse(`${doubt} Write plain words, quotes and *.`) : pattern;
}

function tidyPath({ effect, pattern, project }: RuleDraft): string {
  if (/^["'$]|[\\?]/.test(pattern)) refuse("Write the path plainly: no quotes, variables, \\ or ?.");
  if (/\{.*,.*\}/.test(pattern)) refuse("The only wildcards are * and **. Make a rule for each name.");
  if (/^(\/|~\/|~$)/.test(pattern)) {
    // A guard for all projects also goes to other machines, where `~` and links lead elsewhere.
    const staysAsWritten = effect !== "allow" && !project && !pattern.split("/").includes("..");
    return staysAsWritten ? posix.normalize(pattern).replace(/(?<=.)\/$/, "") : realPattern(pattern, "/");
  }
  const tidied = pattern && posix.normalize(pattern).replace(/\/$/, "");
  if (tidied.split("/").includes("..")) refuse("Write a path outside the project in full, from / or ~.");
  return tidied === "." ? "**" : tidied;
}

function tidyHost({ pattern }: RuleDraft): string {
  const url = URL.parse(`http://${pattern.replace(/^(https?:\/\/|domain:)/i, "")}`);
  const isHost = url && url.href === `http://${url.host}/` && /^(\*\.)?[^*]+$/.test(url.host);
  return isHost ? url.host : refuse("Write a host with no path, such as docs.rs or *.example.com.");
}

function isMcpTool(tool: string): boolean {
  return /^mcp__./i.test(tool);
}

/** Such as `mcp__notes__*`, and not `mcp__*`. */
function namesOneMcpServer(pattern: string): boolean {
  return /^mcp__[^*]+__[^*]*\*$/i.test(pattern);
}

/** In Claude Code's settings, `mcp__notes` stands for all of that server's tools. */
function withMcpTools(tool: string): string {
  return /^mcp__(?!.*(__|\*))./i.test(tool) ? `${tool}__*` : tool;
}

function checkToolName({ effect, tool, pattern }: RuleDraft, agents: Tools[], seen: Iterable<string>): void {
  if (!/^[\w.*-]+$/.test(tool)) refuse("Name one tool, such as Bash, Edit or mcp__notes__save.");
  if (agents.some((tools) => tools.isQuestionOrPlan(tool)))
    refuse("Questions and plans always go to a person.");
  const known = [...Object.values(RULE_TOOLS), ...agents.flatMap(({ others }) => others), ...seen];
  if (!isMcpTool(tool) && !known.some((name) => textFits(folded(tool), folded(name))))
    refuse(
      `There is no tool named ${tool}. Name one such as Bash, Edit, Read, WebSearch or mcp__notes__save.`,
    );
  if (pattern) refuse("Only Bash, Edit, Read and WebFetch take a pattern. Leave it empty.");
  if (effect === "allow" && tool.includes("*") && !namesOneMcpServer(tool)) {
    refuse("An allow names one tool, or one MCP server's, such as mcp__notes__*.");
  }
}

/**
 * A rule as it is stored. One that could never apply, or would allow anything, is refused with the reason.
 * `seen` has the tools that agents have called, since a newer agent may have more than are listed here.
 */
export async function tidy(
  draft: RuleDraft,
  agents: Tools[],
  seen: Iterable<string> = [],
): Promise<RuleDraft> {
  const { effect, pattern } = draft;
  if (visibleText(pattern) !== pattern)
    refuse(`“${visibleText(pattern)}” holds a hidden character. Type it again.`);
  if (/[‘’“”]|(^| )[–—]/.test(pattern)) refuse("The keyboard changed a quote or a dash. Use ', \" and --.");
  const project = draft.project && (await resolveFolder(draft.project));
  const tool = agents.map((tools) => tools.ruleToolOf(draft.tool)).find(Boolean);
  if (!tool) checkToolName(draft, agents, seen);
  const tidyPattern = tool === "Bash" ? tidyCommand : pattern && (tool === "WebFetch" ? tidyHost : tidyPath);
  return {
    effect,
    tool: tool ?? withMcpTools(draft.tool),
    pattern: tidyPattern ? await withLookups(project ?? "/", () => tidyPattern(draft)) : "",
    project,
  };
}
