// What the command line asks of an agent. None of it needs a running server.

import type { Check } from "../../shared/host/contract.ts";
import type { Config } from "../platform/config.ts";
import type { Rehearsable } from "./rehearsal.ts";

/** A check that gives nothing is left out, as for an agent that a machine need not have. */
export interface AgentChecks {
  /** Whether the person has it. If not, and they have another agent, its checks are left out. */
  isPresent: Promise<boolean>;
  /** Whether it is installed, and recent enough. */
  program: Promise<Check | undefined>;
  /** Whether its settings connect it to pocketdeck. */
  settings: Promise<Check | undefined>[];
  /** Whether its events reach the server. Empty when no server runs. */
  events: Promise<Check | undefined>[];
}

/** How a step of `pocketdeck setup` talks to the person. */
export interface SetupDialog {
  /** Shows the changes, and asks. */
  allows(changes: string[], question: string): Promise<boolean>;
  done(text: string): void;
}

export type SetupStep = (home: string, dialog: SetupDialog) => Promise<void>;

export interface Removal {
  change: string;
  apply(): unknown;
}

/** Who ran `pocketdeck todo`. */
export interface TodoCaller {
  id: string;
  /** The agent's process that it ran under, if any. */
  pid: number | null;
  cwd: string;
}

/** `home` is the data folder. */
export interface AgentSetup {
  /** As in `AgentChecks`, without running any check. */
  isPresent(config: Config): Promise<boolean>;
  /** The steps of `pocketdeck setup` that connect the agent. Each runs even if the one before it failed. */
  steps: SetupStep[];
  /** Whether the shell function starts this agent. */
  hasShellFunction?: boolean;
  /** The step that has the agent keep todos. */
  todoStep?: SetupStep;
  /** Asked once, when a data folder is first served from a terminal. It reports its own failures. */
  firstRun?(home: string, agrees: (question: string) => Promise<boolean>): Promise<void>;
  /** Updates what it has installed in the data folder, each time the server starts. It does not throw. */
  refresh?(home: string): void;
  /** What keeps its requests from reaching the server, with the fix. */
  problem?(home: string, config: Config): Promise<string | undefined>;
  /** What `pocketdeck uninstall` takes back. */
  removals(home: string): Removal[];
  /** `config` is undefined when it has a mistake. */
  checks(home: string, config: Config | undefined): AgentChecks;
  /** What the service needs in its environment to use the same account as this process. */
  serviceVariables?(): NodeJS.ProcessEnv;
  /** The ids of the conversations that are open now. */
  runningConversations(): string[];
  selfTest?: Rehearsable;
}
