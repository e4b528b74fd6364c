// Runs before and after each call of a role. It logs the call, since Codex's own output leaves refused ones out.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import type { Act, Folders } from "../../../../shared/inbox/rules/act.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import { newId } from "../../../platform/ids.ts";
import { shellWord } from "../../../platform/shell-word.ts";
import type { LoggedCall } from "./output.ts";
import { isWithin, mayWrite, type RolePolicy, realPathOf, scriptFor } from "./policy.ts";

const Call = z.object({
  hook_event_name: z.string(),
  cwd: z.string(),
  tool_name: z.string(),
  tool_input: z
    .looseObject({ command: z.string().catch(""), path: z.string().catch("") })
    .catch({ command: "", path: "" }),
  tool_response: z.string().catch(""),
});
type Call = z.infer<typeof Call>;

/** Why the person's rules refuse a call, if they do. */
export type Guard = (acts: Act[], folders: Folders) => Promise<string | null>;

const PATCHED_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** How a write fails in the sandbox, on Linux and on macOS. */
const SANDBOX_DENIAL = /^.*(: Read-only file system|: Operation not permitted|operation not permitted: .*)$/m;

function actsOf({ tool_name: tool, tool_input: { command, path } }: Call): Act[] {
  if (tool === "Bash") return [{ tool, type: "command", command }];
  if (tool === "view_image") return [{ tool, type: "read", path }];
  if (tool !== "apply_patch") return [{ tool, type: "other" }];
  return [...command.matchAll(PATCHED_FILE)].map(([, file = ""]) => ({
    tool,
    type: "write",
    path: file.trim(),
  }));
}

function titleOf(call: Call): string {
  const subjects = actsOf(call).map((act) =>
    "command" in act ? act.command : "path" in act && basename(act.path),
  );
  const name = call.tool_name === "apply_patch" ? "Edit" : call.tool_name.replace(/^mcp__(.+?)__/, "$1 · ");
  return oneLine(subjects[0] ? `${name}: ${subjects.join(", ")}` : name, MAX_TITLE_CHARACTERS);
}

type Verdict = { refusal: string } | { script?: string };

async function judge(policy: RolePolicy, call: Call, guard: Guard): Promise<Verdict> {
  const acts = actsOf(call);
  const current = realPathOf(call.cwd);
  if (!isWithin(policy.cwd, current)) return { refusal: `A role works only in ${policy.cwd}.` };
  const isListed = call.tool_name === "Bash" && current === policy.cwd;
  const { script, file } = (isListed && scriptFor(policy, call.tool_input.command, process.env)) || {};
  const written = acts.flatMap((act) => (act.type === "write" ? resolve(current, act.path) : []));
  const barred = [...written, ...(file ? [file] : [])].find((path) => !mayWrite(policy, path));
  if (barred) return { refusal: `This role may not write ${barred}.` };
  const refusal = await guard(acts, { session: policy.cwd, current });
  return refusal ? { refusal } : { script };
}

const decision = (fields: object): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });

/** Takes what Codex sends a hook, and returns what the hook is to print. */
export async function answerHook(policyFile: string, payload: string, guard: Guard): Promise<string> {
  const policy: RolePolicy = JSON.parse(readFileSync(policyFile, "utf8"));
  const call = Call.parse(JSON.parse(payload));
  const log = (refusal?: string): void => {
    const line: LoggedCall = { type: "pocketdeck.call", title: titleOf(call), refusal };
    appendFileSync(policy.output, `${JSON.stringify(line)}\n`);
  };
  if (call.hook_event_name === "PostToolUse") {
    const ranOutside = [policy.launcher, ...policy.commands].some((one) =>
      call.tool_input.command.includes(one),
    );
    const [denial] = SANDBOX_DENIAL.exec(call.tool_response) ?? [];
    if (denial && !ranOutside) log(oneLine(denial, MAX_TITLE_CHARACTERS));
    return "";
  }
  const verdict = await judge(policy, call, guard);
  if ("refusal" in verdict) {
    log(verdict.refusal);
    return decision({ permissionDecision: "deny", permissionDecisionReason: verdict.refusal });
  }
  log();
  if (!verdict.script) return "";
  const name = newId();
  writeFileSync(join(dirname(policy.launcher), "lines", name), verdict.script);
  return decision({
    permissionDecision: "allow",
    updatedInput: { command: `/bin/sh ${shellWord(policy.launcher)} ${name}` },
  });
}
