import { chmodSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Always used relative to the data folder: a socket's path holds only 103 bytes on macOS. */
export const SOCKET_NAME = "pocketdeck.sock";

/** A path as a person types it: stray spaces, `~`, or relative to `base`. */
export function resolveTypedPath(typed: string, base = process.cwd()): string {
  const path = typed.trim();
  return path === "~" || path.startsWith("~/")
    ? resolve(homedir(), `.${path.slice(1)}`)
    : resolve(base, path);
}

/** A path from the environment. An empty value counts as unset. */
export function pathSetting(name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value ? resolveTypedPath(value, START_FOLDER) : undefined;
}

// The server moves into its data folder, and relative settings must not move with it.
const START_FOLDER = process.cwd();

export function dataFolder(): string {
  return pathSetting("POCKETDECK_HOME") ?? join(homedir(), ".pocketdeck");
}

export function createDataFolder(): string {
  const home = dataFolder();
  mkdirSync(home, { recursive: true, mode: 0o700 });
  chmodSync(home, 0o700);
  return home;
}
