import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { DEFAULT_PORT } from "../../shared/core/limits.ts";
import { TunnelKind } from "../../shared/tunnel/contract.ts";
import { HISTORY_SETTINGS } from "../history/settings.ts";
import { TODO_SETTINGS } from "../todos/settings.ts";
import { TRUST_SETTINGS } from "../trust/settings.ts";
import { UPKEEP_SETTINGS } from "../upkeep/settings.ts";
import { readTextIfExists } from "./files.ts";
import { parseJsonc } from "./jsonc.ts";

const ORIGIN_ONLY = "expected an address with no path, such as https://deck.example.com";

const Origin = z
  .url({ protocol: /^https?$/, error: ORIGIN_ONLY, abort: true })
  .refine((url) => new URL(url).href === `${new URL(url).origin}/`, ORIGIN_ONLY)
  .transform((url) => new URL(url).origin);

export const Config = z.strictObject({
  port: z.number().int().min(0).max(65_535).default(DEFAULT_PORT),
  tunnel: z.string().trim().toLowerCase().pipe(TunnelKind).default("none"),
  publicUrl: z.string().trim().pipe(Origin).optional(),
  /** What starts Claude Code, as an argument array. */
  claudeCommand: z.array(z.string().min(1)).min(1).default(["claude"]),
  ...TODO_SETTINGS,
  ...HISTORY_SETTINGS,
  ...TRUST_SETTINGS,
  ...UPKEEP_SETTINGS,
});
export type Config = z.infer<typeof Config>;

const NEW_FILE = "// pocketdeck's settings. Comments are allowed.\n{\n}\n";

export function configPath(home: string): string {
  return join(home, "config.json");
}

export function loadConfig(home: string): Config {
  const path = configPath(home);
  return parseJsonc({ path, text: readTextIfExists(path) ?? "" }, Config, "bad_config");
}

/** Sets one key, and keeps the user's comments. */
export function saveSetting<Key extends keyof Config>(home: string, key: Key, value: Config[Key]): void {
  const path = configPath(home);
  const text = readTextIfExists(path) || NEW_FILE;
  const edits = modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  writeFileAtomic.sync(path, applyEdits(text, edits), { mode: 0o600 });
}
