// Claude Code's questions in `pocketdeck setup`, and on a first run.
import { loadConfig } from "../../../platform/config.ts";
import type { SetupDialog } from "../../setup.ts";
import { settingsPath as ownSettingsPath } from "../settings/file.ts";
import { claudeVersion } from "../settings/version.ts";
import { hooksProblem, install } from "./hooks-command.ts";
import { hooksStatus, installHooks, otherAccountsHooks } from "./install.ts";
import { askTodoSource } from "./todo-command.ts";
import { setUpTodos, todoSetupStatus } from "./todo-setup.ts";

export async function hooksStep(home: string, { allows, done }: SetupDialog): Promise<void> {
  const status = hooksStatus(home, await claudeVersion(loadConfig(home).claudeCommand));
  if (status.installed) return done(hooksProblem(status) ?? "The hooks are installed.");
  const changes = [
    `Put pocketdeck's hooks in ${status.settingsPath}, and keep all else there`,
    `Copy the script that they run to ${status.scriptPath}`,
  ];
  if (await allows(changes, "Install the hooks, so that prompts reach pocketdeck?"))
    done((await install()).text);
}

export async function otherAccountsStep(home: string, { allows, done }: SetupDialog): Promise<void> {
  const version = await claudeVersion(loadConfig(home).claudeCommand);
  for (const { installed, account, settingsPath } of otherAccountsHooks(home, version)) {
    const changes = [`Put pocketdeck's hooks in ${settingsPath}, and keep all else there`];
    if (installed || !(await allows(changes, "Install the hooks in this account too?"))) continue;
    installHooks(home, version, account);
    done(`Installed the hooks in ${settingsPath}.`);
  }
}

export async function todoStep(home: string, { allows, done }: SetupDialog): Promise<void> {
  const { tools, rule, settingsPath, instructionsPath } = todoSetupStatus();
  if (tools || rule) return done("Claude Code keeps todos.");
  const source = await askTodoSource();
  if (!source) return;
  const changes =
    source === "tools"
      ? [`Switch the todo tools on under "env" in ${settingsPath}`]
      : [`Add a marked rule to ${instructionsPath}`, `Allow \`pocketdeck todo\` in ${settingsPath}`];
  if (!(await allows(changes, "Set todos up?"))) return;
  setUpTodos(home, source);
  done("New sessions keep todos.");
}

export async function offerHooks(
  home: string,
  agrees: (question: string) => Promise<boolean>,
): Promise<void> {
  if (hooksStatus(home, undefined).installed) return;
  console.log(`\nHooks in ${ownSettingsPath()} let pocketdeck see and answer Claude Code's prompts.`);
  if (await agrees("Install the hooks?")) console.log((await install()).text);
}
