import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathSetting } from "../../platform/home.ts";
import { findProgram } from "../../platform/programs.ts";
import { run } from "../../platform/run.ts";

export const SHELLS = ["zsh", "bash", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

/** Asked of zsh itself: ZDOTDIR is mostly set in .zshenv, and seldom exported. */
async function zshFolder(): Promise<string> {
  const zsh = findProgram("zsh");
  const said = zsh && (await run(zsh, ["-c", 'print; print -rn -- "$ZDOTDIR"']).catch(() => ""));
  return said?.split("\n").at(-1) || pathSetting("ZDOTDIR") || homedir();
}

/** A login shell, which each terminal on a Mac starts, reads the first of these and no .bashrc. */
const BASH_PROFILES = [".bash_profile", ".bash_login", ".profile"];

export interface StartFiles {
  /** What the shell reads as it starts in a terminal. */
  read: string[];
  /** Those, and any that an earlier install may have chosen. */
  all: string[];
}

export async function startFilesOf(shell: Shell): Promise<StartFiles> {
  const inHome = (name: string): string => join(homedir(), name);
  switch (shell) {
    case "zsh": {
      const path = join(await zshFolder(), ".zshrc");
      return { read: [path], all: [...new Set([path, inHome(".zshrc")])] };
    }
    case "bash": {
      const profiles = BASH_PROFILES.map(inHome);
      const profile = profiles.find(existsSync) ?? inHome(".profile");
      return { read: [inHome(".bashrc"), profile], all: [inHome(".bashrc"), ...profiles] };
    }
    case "fish": {
      const path = join(pathSetting("XDG_CONFIG_HOME") ?? inHome(".config"), "fish", "config.fish");
      return { read: [path], all: [path] };
    }
  }
}
