import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { AppError } from "../../../../shared/errors.ts";
import { readTextIfExists } from "../../../platform/files.ts";
import { parseJson } from "../../../platform/json.ts";
import { parseJsonc } from "../../../platform/jsonc.ts";
import { writeUserFile } from "../../../platform/user-file.ts";
import { claudeConfigDir } from "./config-dir.ts";
import { SettingsDocument } from "./document.ts";

// Years of saved permission rules come to tens of KB, six levels deep. Past these, the file is left alone.
const MAX_SETTINGS_BYTES = 4 * 1024 * 1024;
const MAX_SETTINGS_DEPTH = 64;

const BOM = "\uFEFF";
const BlanksByFile = z.record(z.string(), z.record(z.string(), z.string().nullable()));

export function settingsPath(account = claudeConfigDir()): string {
  return join(account, "settings.json");
}

function refuse(where: string, problem: string): never {
  throw new AppError("bad_settings", `${where}: ${problem}. Fix it and try again.`);
}

/** One of the user's own files, with its BOM. Null if there is none. */
export function readUserFile(path: string): string | null {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) return null;
  if (!file.isFile()) refuse(path, "not a file");
  if (file.size > MAX_SETTINGS_BYTES) refuse(path, `larger than ${MAX_SETTINGS_BYTES / 2 ** 20} MB`);
  const bytes = readFileSync(path);
  return isUtf8(bytes) ? bytes.toString() : refuse(path, "not saved as UTF-8");
}

/** Stricter than config.json: Claude Code takes no comments and no trailing commas. */
function checkSyntax(path: string, text: string): void {
  const checkDepth = (
    _offset: number,
    _length: number,
    line: number,
    _column: number,
    at: () => unknown[],
  ): void => {
    if (at().length > MAX_SETTINGS_DEPTH) refuse(`${path}, line ${line + 1}`, "nested too deeply");
  };
  const visitor: JSONVisitor = {
    onObjectBegin: checkDepth,
    onArrayBegin: checkDepth,
    onError: (code, _offset, _length, line) =>
      refuse(`${path}, line ${line + 1}`, `not valid JSON (${printParseErrorCode(code)})`),
  };
  visit(text, visitor, { disallowComments: true, allowEmptyContent: true });
  if (text.trim() === "null") refuse(`${path}, line 1`, "expected an object");
}

function load(path: string, shape: z.ZodType): { bom: string; text: string | null } {
  const stored = readUserFile(path);
  const bom = stored?.startsWith(BOM) ? BOM : "";
  const text = stored?.slice(bom.length) ?? null;
  checkSyntax(path, text ?? "");
  parseJsonc({ path, text: text ?? "" }, shape, "bad_settings");
  return { bom, text };
}

/** Claude Code's user settings. `shape` says what the caller relies on: a file that differs is refused. */
export function readSettings(shape: z.ZodType, account?: string): SettingsDocument {
  return new SettingsDocument(load(settingsPath(account), shape).text);
}

/** Applies `edit` in place, and says whether that changed the file. `home` is the data folder. */
export function editSettings(
  home: string,
  shape: z.ZodType,
  edit: (settings: SettingsDocument) => void,
  account?: string,
): boolean {
  const path = settingsPath(account);
  const { bom, text } = load(path, shape);
  const blanksPath = join(home, "claude-settings-undo.json");
  const blanks = parseJson(readTextIfExists(blanksPath) ?? "", BlanksByFile) ?? {};
  const settings = new SettingsDocument(text, blanks[path]);
  edit(settings);
  if (settings.text === text) return false;
  writeUserFile(path, settings.text === null ? null : bom + settings.text);
  if (existsSync(home))
    writeFileAtomic.sync(blanksPath, JSON.stringify({ ...blanks, [path]: settings.blanks }));
  return true;
}
