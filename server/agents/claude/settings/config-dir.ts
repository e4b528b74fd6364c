import { homedir } from "node:os";
import { join } from "node:path";
import { pathSetting } from "../../../platform/home.ts";

/** Where Claude Code keeps the user's settings and its session files. */
export function claudeConfigDir(): string {
  return pathSetting("CLAUDE_CONFIG_DIR") ?? join(homedir(), ".claude");
}
