import { isAlive } from "../../../platform/processes.ts";
import type { AgentSetup, Removal } from "../../setup.ts";
import { AGENT_NAME, SessionFiles } from "../sessions/session-files.ts";
import { accountEnvironment } from "../settings/accounts.ts";
import { claudeConfigDir } from "../settings/config-dir.ts";
import { claudeVersion, hasClaude } from "../settings/version.ts";
import { checksWithoutServer } from "./checks.ts";
import { hooksProblem } from "./hooks-command.ts";
import { hooksStatus, otherAccountsHooks, refreshHookScript, uninstallHooks } from "./install.ts";
import { readsStatusLine, setStatusLine } from "./status-line.ts";
import { hooksStep, offerHooks, otherAccountsStep, todoStep } from "./steps.ts";
import { todoSetupStatus, undoTodoSetup } from "./todo-setup.ts";

/** Brings the hook script up to date, and says what else the hooks need. */
function checkHooks(home: string, version?: string): string | undefined {
  try {
    refreshHookScript(home);
    const status = hooksStatus(home, version);
    const { state, missingEvents } = status;
    return version && state === "outdated" && missingEvents.length
      ? `Claude Code ${version} has hook events that are not used yet (${missingEvents.join(", ")}). Run \`pocketdeck hooks install\`.`
      : hooksProblem(status);
  } catch (error) {
    return `The hooks could not be checked. ${(error as Error).message}`;
  }
}

/** The status line and the hooks of each account. */
function settingsRemovals(home: string): Removal[] {
  const own = { ...hooksStatus(home, undefined), account: undefined };
  return [own, ...otherAccountsHooks(home, undefined)].flatMap(({ state, settingsPath, account }) => {
    const statusLine = {
      change: `Stop reading the status line in ${settingsPath}`,
      apply: () => setStatusLine(home, false, account),
    };
    const hooks = {
      change: `Remove the hooks from ${settingsPath}`,
      apply: () => uninstallHooks(home, account),
    };
    return [...(readsStatusLine(account) ? [statusLine] : []), ...(state === "missing" ? [] : [hooks])];
  });
}

function todoRemovals(home: string): Removal[] {
  const { tools, rule } = todoSetupStatus();
  if (!tools && !rule) return [];
  return [{ change: "Take back whatever `pocketdeck todo setup` added", apply: () => undoTodoSetup(home) }];
}

function runningConversations(): string[] {
  const files = new SessionFiles(() => {});
  const reports = [...files.read().values()];
  files.dispose();
  return reports.filter(({ pid }) => isAlive(pid)).map(({ conversationId }) => conversationId);
}

export const setup: AgentSetup = {
  isPresent: ({ claudeCommand }) => hasClaude(claudeCommand),
  steps: [hooksStep, otherAccountsStep],
  hasShellFunction: true,
  todoStep,
  // Settings that cannot be edited do not stop the server.
  firstRun: (home, agrees) =>
    offerHooks(home, agrees).catch(({ message }: Error) =>
      console.log(`The hooks were not installed. ${message}`),
    ),
  refresh: (home) => void checkHooks(home),
  // Claude Code takes a moment to give its version, so it is asked only when all else is in order.
  async problem(home, { claudeCommand }) {
    const problem = checkHooks(home) ?? checkHooks(home, await claudeVersion(claudeCommand));
    return problem && (await hasClaude(claudeCommand)) ? problem : undefined;
  },
  removals: (home) => [...settingsRemovals(home), ...todoRemovals(home)],
  checks: checksWithoutServer,
  serviceVariables: () => accountEnvironment(claudeConfigDir()),
  runningConversations,
  selfTest: {
    name: AGENT_NAME,
    label: "Claude Code",
    program: "claude",
    rehearse: async (folders) => (await import("../selftest/index.ts")).rehearse(folders),
  },
};
