import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { AppError } from "../../shared/errors.ts";
import type { NewSession } from "../../shared/sessions/contract.ts";
import { MAX_COMMAND_BYTES, MAX_LIVE_SESSIONS } from "../../shared/sessions/limits.ts";
import { oneLine } from "../../shared/visible-text.ts";
import type { Core } from "../core/core.ts";
import { pathSetting, resolveTypedPath } from "../core/home.ts";
import { newId } from "../core/ids.ts";
import { findUserProgram } from "../core/programs.ts";
import { createPane } from "../tmux/panes.ts";
import { HOME_SOCKET } from "./panes.ts";
import type { Reconciler } from "./reconciler.ts";
import type { Sessions, Tracked } from "./sessions.ts";

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The real path of a folder as a person types it. A relative one starts at their home. */
export function resolveFolder(typed: string): string {
  const path = resolveTypedPath(typed, homedir());
  if (!isFolder(path))
    throw new AppError("bad_folder", `There is no folder at ${oneLine(path, 300)}. Check the path.`);
  return realpathSync(path);
}

async function resolveCommand([program = "", ...args]: string[], cwd: string): Promise<string[]> {
  if (Buffer.byteLength([program, ...args].join(" ")) > MAX_COMMAND_BYTES) {
    throw new AppError(
      "too_large",
      `The command is longer than ${MAX_COMMAND_BYTES / 1024} KB. Put it in a script.`,
    );
  }
  const path = program && (await findUserProgram(program.includes("/") ? resolve(cwd, program) : program));
  if (path) return [path, ...args];
  const fix =
    program === "claude" ? "Install Claude Code, or set claudeCommand in config.json." : "Check its name.";
  throw new AppError("command_missing", `"${oneLine(program, 200)}" was not found. ${fix}`);
}

export type Launch = (request: NewSession) => Promise<Tracked>;

export function createLauncher({ config, home }: Core, sessions: Sessions, reconciler: Reconciler): Launch {
  // A tmux server that was already running has an environment of its own.
  const claudeDir = pathSetting("CLAUDE_CONFIG_DIR");
  const env = { POCKETDECK_HOME: home, ...(claudeDir && { CLAUDE_CONFIG_DIR: claudeDir }) };

  return async (request) => {
    const cwd = resolveFolder(request.cwd);
    const typed = request.command ?? config.claudeCommand;
    const command = await resolveCommand(typed, cwd);
    const name = `${basename(cwd)
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .slice(0, 24)}-${newId().slice(0, 6)}`;
    const reason = `Running ${oneLine(basename(typed[0] ?? ""), 40)}`;
    return reconciler.exclusively(async () => {
      if (sessions.live().length >= MAX_LIVE_SESSIONS) throw new AppError("too_many_sessions");
      const pane = await createPane(HOME_SOCKET, { name, cwd, command, env });
      return sessions.add({ cwd, pane, activity: { state: "idle", reason } });
    });
  };
}
