import { homedir } from "node:os";
import { join } from "node:path";
import { pathSetting } from "../../../platform/home.ts";

export const AGENT_NAME = "codex";

/** Where Codex keeps the user's settings, its conversations and its app server's socket. */
export function codexHome(): string {
  return pathSetting("CODEX_HOME") ?? join(homedir(), ".codex");
}
