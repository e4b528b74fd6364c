import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../../../shared/errors.ts";
import { readTextIfExists } from "../../../platform/files.ts";
import { packagePath } from "../../../platform/package.ts";
import { isAtLeast } from "../../../platform/programs.ts";
import { knownAccounts, rememberAccount } from "../settings/accounts.ts";
import { editSettings, readSettings, settingsPath } from "../settings/file.ts";
import { LOOP_ENTRYPOINT } from "../transcript/entrypoints.ts";
import {
  entriesIn,
  eventsFor,
  HookSettings,
  handlerFor,
  OLDEST_VERSION,
  setEntries,
} from "./install-entries.ts";

const SCRIPT_NAME = "pocketdeck-hook.sh";

export interface HooksStatus {
  /** `outdated`: some entries are there, and installing again would change something. */
  state: "missing" | "outdated" | "installed";
  installed: boolean;
  /** `disableAllHooks` is set, so that none runs. */
  disabled: boolean;
  events: string[];
  missingEvents: string[];
  settingsPath: string;
  scriptPath: string;
  claudeVersion: string | null;
}

/** Beside the socket, and out of the checkout, which may move. */
const scriptIn = (home: string): string => join(home, SCRIPT_NAME);
const shippedScript = (): string => readFileSync(packagePath("hooks", SCRIPT_NAME), "utf8");
const scriptIsCurrent = (home: string): boolean => readTextIfExists(scriptIn(home)) === shippedScript();

/** Atomically: `sh` reads a script as it goes, and a hook may be running. */
function copyScript(home: string): boolean {
  if (scriptIsCurrent(home)) return false;
  writeFileAtomic.sync(scriptIn(home), shippedScript(), { mode: 0o700 });
  return true;
}

export function hooksStatus(home: string, version: string | undefined, account?: string): HooksStatus {
  const settings = readSettings(HookSettings, account);
  const events = entriesIn(settings).map(({ event }) => event);
  const wanted = eventsFor(version, settings);
  const before = settings.text;
  setEntries(settings, wanted, scriptIn(home));
  const installed = settings.text === before && scriptIsCurrent(home);
  const whenNot = events.length ? "outdated" : "missing";
  return {
    state: installed ? "installed" : whenNot,
    installed,
    disabled: settings.get(["disableAllHooks"]) === true,
    events,
    missingEvents: wanted.filter((event) => !events.includes(event)),
    settingsPath: settingsPath(account),
    scriptPath: scriptIn(home),
    claudeVersion: version ?? null,
  };
}

/** Says whether anything changed. The data folder must exist. */
export function installHooks(home: string, version: string | undefined, account?: string): boolean {
  if (version && !isAtLeast(version, OLDEST_VERSION)) {
    const fix = `Run \`claude update\` to get ${OLDEST_VERSION} or later.`;
    throw new AppError("claude_too_old", `Claude Code ${version} cannot be answered by a hook. ${fix}`);
  }
  const copied = copyScript(home);
  const edited = editSettings(
    home,
    HookSettings,
    (settings) => setEntries(settings, eventsFor(version, settings), scriptIn(home)),
    account,
  );
  if (!account) rememberAccount(process.env, process.cwd());
  return copied || edited;
}

/** By any account's settings. Those that cannot be read run no hooks. */
function isPointedAt(script: string): boolean {
  return knownAccounts().some((account) => {
    try {
      const entries = entriesIn(readSettings(HookSettings, account));
      return entries.some(({ event, handler }) => handler.command === handlerFor(event, script).command);
    } catch {
      return false;
    }
  });
}

/** The hooks of each known account but this process's own. One whose settings cannot be read is left out. */
export function otherAccountsHooks(
  home: string,
  version: string | undefined,
): (HooksStatus & { account: string })[] {
  return knownAccounts()
    .slice(1)
    .flatMap((account) => {
      try {
        return { ...hooksStatus(home, version, account), account };
      } catch {
        return [];
      }
    });
}

/** Says whether there were any. */
export function uninstallHooks(home: string, account?: string): boolean {
  const edited = editSettings(
    home,
    HookSettings,
    (settings) => setEntries(settings, [], scriptIn(home)),
    account,
  );
  if (!isPointedAt(scriptIn(home))) rmSync(scriptIn(home), { force: true });
  return edited;
}

/** The hook that puts the calls of a loop's run to the rules. A run reads no settings, so it is handed this. */
export function rulesHookForRuns(home: string): ReturnType<typeof handlerFor> {
  copyScript(home);
  const handler = handlerFor("PreToolUse", scriptIn(home));
  // A run has POCKETDECK_IGNORE set, for any Claude Code that it starts.
  const variables = `POCKETDECK_IGNORE= CLAUDE_CODE_ENTRYPOINT=${LOOP_ENTRYPOINT}`;
  return { ...handler, command: `${variables} ${handler.command}` };
}

/** Updates an installed script, and brings back one that the settings still point at. Edits no settings. */
export function refreshHookScript(home: string): void {
  const script = scriptIn(home);
  if (existsSync(script) || isPointedAt(script)) copyScript(home);
}
