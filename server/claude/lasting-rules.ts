import { z } from "zod";
import type { PermissionDetail } from "../../shared/inbox/contract.ts";
import type { ToolCall } from "./hook-events.ts";

const SCOPES = {
  localSettings: "in this project",
  projectSettings: "in this project, for everyone who shares it",
  userSettings: "in every project",
  session: "until this session ends",
};

// Other suggestions change the permission mode or open folders. They are never passed on.
const AddRules = z.object({
  type: z.literal("addRules"),
  behavior: z.literal("allow"),
  destination: z.enum(["localSettings", "projectSettings", "userSettings", "session"]),
  rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })).min(1),
});
type AddRules = z.infer<typeof AddRules>;

// Nothing that a rule would read as a pattern. Claude Code matches a compound command by its parts.
const PLAIN_COMMAND = /^[\p{L}\p{N}_./=@+,-]+( [\p{L}\p{N}_./=@+,-]+)*$/u;
const PLAIN_PATH = /^\/[\p{L}\p{N}_./@+ -]+$/u;

function exactRule({
  tool,
  input: { command, file_path: path },
}: ToolCall): AddRules["rules"][number] | undefined {
  if (tool === "Bash" && typeof command === "string" && PLAIN_COMMAND.test(command)) {
    return { toolName: "Bash", ruleContent: command };
  }
  if ((tool === "Edit" || tool === "Write") && typeof path === "string" && PLAIN_PATH.test(path)) {
    return { toolName: "Edit", ruleContent: `/${path}` };
  }
  return undefined;
}

/** What "always" saves: the rules that Claude Code proposes, else one for exactly this call. */
export function lastingRules(call: ToolCall): AddRules | undefined {
  const proposed = (call.suggestions ?? []).flatMap(
    (suggestion) => AddRules.safeParse(suggestion).data ?? [],
  );
  const [first] = proposed;
  if (first) {
    return {
      ...first,
      rules: proposed.flatMap((one) => (one.destination === first.destination ? one.rules : [])),
    };
  }
  const rule = exactRule(call);
  return rule && { type: "addRules", behavior: "allow", destination: "localSettings", rules: [rule] };
}

export function describeLastingRules(call: ToolCall): PermissionDetail["always"] {
  const saved = lastingRules(call);
  if (!saved) return null;
  const rules = saved.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : toolName,
  );
  return { rules, scope: SCOPES[saved.destination] };
}
