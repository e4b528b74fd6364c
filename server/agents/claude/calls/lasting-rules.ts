// What "always" saves in Claude Code. It is offered only where the same call will not be asked again.
import { relative, resolve } from "node:path";
import { z } from "zod";
import type { PermissionDetail } from "../../../../shared/inbox/contract.ts";
import type { ToolCall } from "./tools.ts";

const SCOPES = {
  localSettings: "in this project",
  projectSettings: "in this project, for everyone who shares it",
  userSettings: "in every project",
  session: "until this session ends",
};

const AddRules = z.object({
  type: z.literal("addRules"),
  behavior: z.literal("allow"),
  destination: z.enum(["localSettings", "projectSettings", "userSettings", "session"]),
  rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })).min(1),
});
type AddRules = z.infer<typeof AddRules>;
type Rule = AddRules["rules"][number];

const AddFolders = z.object({ type: z.literal("addDirectories"), directories: z.array(z.string()) });

interface Grant {
  rules: Rule[];
  destination: AddRules["destination"];
  /** Folders outside the project that it opens, for this session. */
  folders: string[];
}

// Nothing that a rule would read as a pattern. Claude Code matches a compound command by its parts.
const PLAIN_COMMAND = /^[\p{L}\p{N}_./=@+,-]+( [\p{L}\p{N}_./=@+,-]+)*$/u;
const PLAIN_PATH = /^\/[\p{L}\p{N}_./@+ -]+$/u;
// Claude Code asks about these whatever the rules say.
const ALWAYS_ASKED = /^(cd|sed) |^(cp|mv)\b.* -/;

const isInside = (folder: string, path: string): boolean => !/^\.\.(\/|$)/.test(relative(folder, path));

/** It also protects its own settings, git's and the shell's from any rule. They all start with a dot. */
const isDotted = (cwd: string, path: string): boolean => /(^|\/)\.[^./]/.test(relative(cwd, path));

function commandGrant(command: string, cwd: string, proposed: Rule[], offered: string[]): Grant | undefined {
  const parts = command.replaceAll(" 2>&1", "").split(/ (?:&&|\|\|?) |; /);
  if (!parts.every((part) => PLAIN_COMMAND.test(part) && !ALWAYS_ASKED.test(part))) return undefined;
  const paths = parts.flatMap((part) => part.split(" ").slice(1)).map((word) => resolve(cwd, word));
  const folders = offered.filter((folder) => !isInside(cwd, folder));
  const isOpen = (path: string): boolean => [cwd, ...folders].some((folder) => isInside(folder, path));
  if (!paths.every((path) => isOpen(path) && !isDotted(cwd, path))) return undefined;
  const isProposed = (part: string): boolean =>
    proposed.some(
      ({ ruleContent = "" }) =>
        `${part} `.startsWith(ruleContent.replace(/[ :]\*$/, " ")) &&
        (ruleContent.endsWith("*") || ruleContent === part),
    );
  const exact = parts
    .filter((part) => !isProposed(part))
    .map((part) => ({ toolName: "Bash", ruleContent: part }));
  return { rules: [...proposed, ...exact], destination: "localSettings", folders };
}

/**
 * If the terminal's dialog offers only rules, those are saved. If it offers to allow all edits or to open a
 * folder, its rules alone would not stop the asking, so each part of the call gets a rule of its own.
 */
function grantFor({ tool, input, suggestions = [], cwd, guard }: ToolCall): Grant | undefined {
  // With no suggestion, Claude Code has a reason of its own to ask every time.
  if (guard || !suggestions.length) return undefined;
  const proposals = suggestions.flatMap((suggestion) => AddRules.safeParse(suggestion).data ?? []);
  const destination = proposals[0]?.destination ?? "localSettings";
  const rules = proposals.flatMap((one) => (one.destination === destination ? one.rules : []));
  if (proposals.length === suggestions.length) return { rules, destination, folders: [] };
  if (!cwd) return undefined;
  const { command, file_path: path } = input;
  const folders = suggestions.flatMap(
    (suggestion) => AddFolders.safeParse(suggestion).data?.directories ?? [],
  );
  if (tool === "Bash" && typeof command === "string") return commandGrant(command, cwd, rules, folders);
  const isEdit = (tool === "Edit" || tool === "Write") && typeof path === "string";
  return isEdit && PLAIN_PATH.test(path) && !isDotted(cwd, path)
    ? { rules: [{ toolName: "Edit", ruleContent: `/${path}` }], destination: "localSettings", folders: [] }
    : undefined;
}

/** As `updatedPermissions`. A change of mode is never among them. */
export function lastingPermissions(call: ToolCall): object[] {
  const grant = grantFor(call);
  if (!grant) return [];
  const { rules, destination, folders } = grant;
  const opened = folders.length
    ? [{ type: "addDirectories", directories: folders, destination: "session" }]
    : [];
  return [{ type: "addRules", behavior: "allow", destination, rules }, ...opened];
}

export function describeLastingRules(call: ToolCall): PermissionDetail["always"] {
  const grant = grantFor(call);
  if (!grant) return null;
  const rules = grant.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : toolName,
  );
  const opened = grant.folders.length
    ? `, and opens ${grant.folders.join(" and ")} to Claude until this session ends`
    : "";
  return { rules, scope: SCOPES[grant.destination] + opened };
}
