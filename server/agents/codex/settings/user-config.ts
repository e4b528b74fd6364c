// Splits the user's config.toml into its settings, and leaves reading their values to Codex.
import { join } from "node:path";
import { readTextIfExists } from "../../../platform/files.ts";
import { codexHome } from "./home.ts";

export interface Setting {
  /** With its table's, as written: such as `features.apps`, or `projects."/a b".trust_level`. */
  key: string;
  /** As written, which may take several lines. */
  value: string;
}

/** A string of any of the four kinds, a comment, or one character. */
const TOKEN = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|./gs;

/** Those of an array of tables are left out. */
export function settingsIn(text: string): Setting[] {
  const settings: Setting[] = [];
  let table: string | null = "";
  let parts = [""];
  let depth = 0;
  for (const [token] of `${text}\n`.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    depth += Number("[{".includes(token)) - Number("]}".includes(token));
    if (token === "=" && parts.length === 1) parts.push("");
    else if (token !== "\n" || depth > 0) parts.push(parts.pop() + token);
    else {
      const [name = "", value] = parts.map((part) => part.trim());
      if (name.startsWith("[")) table = name.startsWith("[[") ? null : `${name.slice(1, -1).trim()}.`;
      else if (value && table !== null) settings.push({ key: table + name, value });
      parts = [""];
    }
  }
  return settings;
}

export const readUserSettings = (): Setting[] =>
  settingsIn(readTextIfExists(join(codexHome(), "config.toml")) ?? "");

/** A plain value, without its quotes. */
export const plainValue = (settings: Setting[], key: string): string | undefined =>
  settings.find((one) => one.key === key)?.value.replace(/^["']|["']$/g, "");
