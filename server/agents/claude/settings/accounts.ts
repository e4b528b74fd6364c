import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { MAX_ACCOUNTS } from "../../../../shared/sessions/limits.ts";
import { readTextIfExists } from "../../../platform/files.ts";
import { dataFolder, resolveTypedPath } from "../../../platform/home.ts";
import { parseJson } from "../../../platform/json.ts";
import { claudeConfigDir } from "./config-dir.ts";

// An account is a config folder. Claude Code's login also depends on whether CLAUDE_CONFIG_DIR is
// set and on how it is spelled, so each folder is kept with the value that its user gives it.
const Spellings = z.record(z.string(), z.string().nullable());
type Spellings = z.infer<typeof Spellings>;

const listPath = (): string => join(dataFolder(), "claude-accounts.json");
const remembered = (): Spellings => parseJson(readTextIfExists(listPath()) ?? "", Spellings) ?? {};
const defaultFolder = (): string => join(homedir(), ".claude");

function spellingIn(env: NodeJS.ProcessEnv, folder: string): string | null {
  const value = env.CLAUDE_CONFIG_DIR?.trim();
  if (!value) return null;
  return value.startsWith("/") ? value : folder;
}

/** The account that Claude Code uses when it is started with `env` in `cwd`. */
export function accountIn(env: NodeJS.ProcessEnv, cwd: string): string {
  const value = env.CLAUDE_CONFIG_DIR?.trim();
  return value ? resolveTypedPath(value, cwd) : resolve(env.HOME ?? homedir(), ".claude");
}

/** This process's own account, then the others that have been seen in use. */
export function knownAccounts(): string[] {
  const others = [defaultFolder(), ...Object.keys(remembered())].filter((folder) => existsSync(folder));
  return [...new Set([claudeConfigDir(), ...others])];
}

/** Adds the account of `env` to the known ones, and returns it. The data folder must exist. */
export function rememberAccount(env: NodeJS.ProcessEnv, cwd: string): string {
  const folder = accountIn(env, cwd);
  const { [folder]: before, ...others } = remembered();
  const spelling = spellingIn(env, folder);
  if (before !== spelling) {
    const kept = Object.entries(others).filter(([other]) => existsSync(other));
    const entries = [...kept, [folder, spelling]].slice(-MAX_ACCOUNTS);
    writeFileAtomic.sync(listPath(), JSON.stringify(Object.fromEntries(entries)));
  }
  return folder;
}

/** The variables that start Claude Code under `account`. One that is undefined must be unset. */
export function accountEnvironment(account: string): NodeJS.ProcessEnv {
  const spelling = account === claudeConfigDir() ? spellingIn(process.env, account) : remembered()[account];
  return { CLAUDE_CONFIG_DIR: spelling ?? (account === defaultFolder() ? undefined : account) };
}

/** The account that keeps a transcript. */
export function accountOfTranscript(path: string): string {
  return resolve(path, "..", "..", "..");
}
