import { rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { readTextIfExists } from "../../../platform/files.ts";
import { parseJson } from "../../../platform/json.ts";
import { writeUserFile } from "../../../platform/user-file.ts";
import type { SettingsDocument } from "../settings/document.ts";
import { editSettings, readSettings, readUserFile, settingsPath } from "../settings/file.ts";
import { hasRule, instructionsPath, RULE_PERMISSIONS, withoutRule, withRule } from "./todo-rule.ts";

/** `tools` turns Claude Code's own todo tools on. `rule` has it use `pocketdeck todo`. */
export type TodoSource = "tools" | "rule";

export interface TodoSetup extends Record<TodoSource, boolean> {
  settingsPath: string;
  instructionsPath: string;
}

const TOOLS_SWITCH = ["env", "CLAUDE_CODE_ENABLE_TODO_TOOLS"];
const ALLOW = ["permissions", "allow"];

const Shape = z.looseObject({
  env: z.looseObject({}).optional(),
  permissions: z.looseObject({ allow: z.array(z.unknown()).optional() }).optional(),
});

/** JSON settings cannot carry a marker, so this records which of them the user had set already. */
const Undo = z.object({
  tools: z.object({ was: z.unknown().optional() }).optional(),
  permissions: z.array(z.string()).optional(),
  madeInstructions: z.boolean().optional(),
});
type Undo = z.infer<typeof Undo>;

const undoPath = (home: string): string => join(home, "todo-setup-undo.json");
const readUndo = (home: string): Undo => parseJson(readTextIfExists(undoPath(home)) ?? "", Undo) ?? {};

function remember(home: string, more: Undo): void {
  writeFileAtomic.sync(undoPath(home), JSON.stringify({ ...readUndo(home), ...more }));
}

const allowed = (settings: SettingsDocument): unknown[] => (settings.get(ALLOW) ?? []) as unknown[];
const toolsAreOn = (settings: SettingsDocument): boolean =>
  /^(1|true)$/i.test(String(settings.get(TOOLS_SWITCH)));

export function todoSetupStatus(): TodoSetup {
  return {
    tools: toolsAreOn(readSettings(Shape)),
    rule: hasRule(readUserFile(instructionsPath())),
    settingsPath: settingsPath(),
    instructionsPath: instructionsPath(),
  };
}

function turnToolsOn(home: string): boolean {
  return editSettings(home, Shape, (settings) => {
    if (toolsAreOn(settings)) return;
    remember(home, { tools: { was: settings.get(TOOLS_SWITCH) } });
    settings.set(TOOLS_SWITCH, "1");
  });
}

function addRule(home: string): boolean {
  const text = readUserFile(instructionsPath());
  const permitted = editSettings(home, Shape, (settings) => {
    const missing = RULE_PERMISSIONS.filter((rule) => !allowed(settings).includes(rule));
    remember(home, { permissions: [...new Set([...(readUndo(home).permissions ?? []), ...missing])] });
    for (const rule of missing) settings.set([...ALLOW, allowed(settings).length], rule);
  });
  if (hasRule(text)) return permitted;
  remember(home, { madeInstructions: text === null });
  writeUserFile(instructionsPath(), withRule(text));
  return true;
}

/** Says whether anything changed. `home` is the data folder, which must exist. */
export function setUpTodos(home: string, source: TodoSource): boolean {
  return source === "tools" ? turnToolsOn(home) : addRule(home);
}

/** Takes back all that `setUpTodos` did, and nothing of the user's. Says whether there was any. */
export function undoTodoSetup(home: string): boolean {
  const { tools, permissions = [], madeInstructions } = readUndo(home);
  const text = readUserFile(instructionsPath()) ?? "";
  const edited = editSettings(home, Shape, (settings) => {
    for (const rule of permissions) {
      const at = allowed(settings).indexOf(rule);
      if (at >= 0) settings.remove([...ALLOW, at]);
    }
    if (!tools || settings.get(TOOLS_SWITCH) !== "1") return;
    if (tools.was === undefined) settings.remove(TOOLS_SWITCH);
    else settings.set(TOOLS_SWITCH, tools.was);
  });
  const rest = withoutRule(text);
  if (rest !== text) writeUserFile(instructionsPath(), !rest && madeInstructions ? null : rest);
  rmSync(undoPath(home), { force: true });
  return edited || rest !== text;
}
