import { loadConfig } from "../../../platform/config.ts";
import { createDataFolder, dataFolder } from "../../../platform/home.ts";
import { claudeVersion } from "../settings/version.ts";
import {
  type HooksStatus,
  hooksStatus,
  installHooks,
  otherAccountsHooks,
  uninstallHooks,
} from "./install.ts";

interface Outcome {
  data: HooksStatus & { changed?: boolean };
  text: string;
}

const NO_CLAUDE =
  "Claude Code was not found, so only the events that every supported version knows were added.\n" +
  'Put `claude` on the PATH, or set "claudeCommand" in config.json, and install again for the rest.';

const lines = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join("\n");

/** What keeps the hooks from working, with the fix. */
export function hooksProblem({ state, disabled, settingsPath }: HooksStatus): string | undefined {
  if (state === "missing") return "The Claude Code hooks are not installed. Run `pocketdeck hooks install`.";
  if (state === "outdated")
    return "The Claude Code hooks are incomplete or outdated. Run `pocketdeck hooks install`.";
  if (disabled) return `"disableAllHooks" is on in ${settingsPath}, so no hook runs. Remove it.`;
  return undefined;
}

export async function install(): Promise<Outcome> {
  const home = createDataFolder();
  const version = await claudeVersion(loadConfig(home).claudeCommand);
  const changed = installHooks(home, version);
  const data = { ...hooksStatus(home, version), changed };
  const done = `${changed ? "Installed the hooks" : "The hooks were already installed"} in ${data.settingsPath}.`;
  return { data, text: lines(done, !version && NO_CLAUDE, hooksProblem(data)) };
}

export function uninstall(): Outcome {
  const changed = uninstallHooks(dataFolder());
  const data = { ...hooksStatus(dataFolder(), undefined), changed };
  return {
    data,
    text: `${changed ? "Removed the hooks from" : "There were no hooks of pocketdeck's in"} ${data.settingsPath}.`,
  };
}

export async function status(): Promise<Outcome> {
  const home = dataFolder();
  const version = await claudeVersion(loadConfig(home).claudeCommand);
  const data = { ...hooksStatus(home, version), otherAccounts: otherAccountsHooks(home, version) };
  const { state, events, missingEvents, settingsPath } = data;
  const text = lines(
    hooksProblem(data) ?? `The hooks are installed in ${settingsPath}, for ${events.length} events.`,
    state === "outdated" && missingEvents.length > 0 && `Missing: ${missingEvents.join(", ")}.`,
    ...data.otherAccounts.map(({ account, state }) => `In the account ${account} they are ${state}.`),
    data.otherAccounts.some(({ installed }) => !installed) &&
      "`pocketdeck setup` installs them in every account.",
  );
  return { data, text };
}
