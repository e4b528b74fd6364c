import { existsSync } from "node:fs";
import { FRESH_BATON } from "../../shared/loop/baton.ts";
import { BATON_FILE, busPath, CONFIG_FILE, formatBaton, PROMPT_FILES, writeBusFile } from "./bus.ts";
import { CONFIG_TEMPLATE, IGNORE_TEMPLATE, PROMPT_TEMPLATES } from "./templates.ts";

/** Writes the files of `_bus` that are missing, and returns their paths in it. */
export function initBus(repo: string): string[] {
  const missing = Object.entries({
    ".gitignore": IGNORE_TEMPLATE,
    [CONFIG_FILE]: CONFIG_TEMPLATE,
    [PROMPT_FILES.design]: PROMPT_TEMPLATES.design,
    [PROMPT_FILES.impl]: PROMPT_TEMPLATES.impl,
    [BATON_FILE]: formatBaton(FRESH_BATON),
  }).filter(([path]) => !existsSync(busPath(repo, path)));
  for (const [path, text] of missing) writeBusFile(repo, path, text);
  return missing.map(([path]) => path);
}
