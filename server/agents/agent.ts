// What pocketdeck asks of an agent, and what it hands one. To add an agent, write an `AgentKind` in a
// folder beside this file, and list it in server.ts.

import type { PermissionDetail } from "../../shared/inbox/contract.ts";
import type { Act } from "../../shared/inbox/rules/act.ts";
import type { AgentChoices, Session } from "../../shared/sessions/contract.ts";
import type { McpServer, Usage } from "../../shared/sessions/conversation/contract.ts";
import type { Mode } from "../../shared/sessions/steering/contract.ts";
import type { Config } from "../platform/config.ts";
import type { Log } from "../platform/log.ts";
import type { Process, ProcessTable } from "../platform/processes.ts";
import type { PaneRef } from "../tmux/panes.ts";
import type { Headless } from "./headless.ts";
import type { RequestHost } from "./requests.ts";
import type { AgentEvent, AgentReport, AgentSession, TodoStep } from "./session.ts";
import type { AgentChecks } from "./setup.ts";
import type { Transcripts } from "./transcripts.ts";

export interface AgentKind {
  /** As the API shows it and the database stores it, such as `claude`. */
  name: string;
  /** For people, such as "Claude Code". */
  label: string;
  create(host: AgentHost): AgentParts;
}

export interface Agent extends Pick<AgentKind, "name" | "label">, AgentParts {}

/** A part that an agent lacks is absent. */
export interface AgentParts {
  /** Begins to report sessions and raise requests. Before this, the agent may only listen to its host. */
  start(): void;
  /** It raises a request only once all else that could answer has passed, so the push need not wait. */
  asksLast?: boolean;
  processes?: Processes;
  launching?: Launching;
  accounts?: Accounts;
  moving?: Moving;
  prompts?: Prompts;
  /** Stops a session's turn, and says whether there was one. Prompts that were queued go on. */
  interrupt?(session: AgentSession): Promise<boolean>;
  /** Stops the work of a session that is being ended, for an agent whose work outlives its terminal. */
  end?(session: AgentSession): Promise<void>;
  modes?: Modes;
  completions?: Completions;
  transcripts?: Transcripts;
  /** What a person runs so that the agent tells a session's cost while it runs. */
  costCommand?: string;
  /** The todo list as the agent last stored it, for one that was made while no event was heard. */
  storedTodos?(conversationId: string): Promise<{ steps: TodoStep[]; at: number } | undefined>;
  checkMcpServers?(cwd: string): Promise<McpServer[]>;
  tools?: Tools;
  /** For an agent that runs some calls without consulting the rules: which. Undefined if it is not in use here. */
  notCovered?(): string | undefined;
  headless?: Headless;
  /** For the doctor. `config` is as the file has it now, or undefined if that has a mistake. */
  checks?(config: Config | undefined): AgentChecks;
}

/** All that an agent may use of the server. */
export interface AgentHost {
  /** The data folder. */
  home: string;
  config: Config;
  log: Log;
  sessions: SessionHost;
  requests: RequestHost;
  /** Takes what the agent's own scripts post to the server's socket. The result is the reply's text. */
  onMessage(kind: "hook" | "status-line", handle: MessageHandler): void;
  onStop(cleanUp: () => unknown): void;
}

/** `dropped` fires when the sender hangs up. */
export type MessageHandler = (body: string, dropped: AbortSignal) => Promise<string | undefined>;

/** One agent's view of the sessions: its own, and the panes in which no agent is known yet. */
export interface SessionHost {
  live(): AgentSession[];
  find(id: string | null): AgentSession | undefined;
  /**
   * Applies an event to its session, and lists that if it is new. Undefined for an agent that another session
   * started.
   */
  receive(event: AgentEvent): Promise<AgentSession | undefined>;
  update(
    session: AgentSession,
    facts: Partial<
      Pick<AgentSession, "activity" | "mode" | "status" | "trouble"> & { summary: string | null }
    >,
  ): void;
  reportUsage(session: AgentSession, usage: Usage): void;
  /** Applies `Processes.reports` to every session, at once and without starting a process. */
  refresh(): void;
  /** As `refresh`, and then lists any process that is new. For when the reports are known to have changed. */
  reportsChanged(): void;
  /** Some of the events since that time, by the wall clock, are lost or will come late. */
  eventsMissed(since: number): void;
  someoneAtTerminal(session: AgentSession): boolean;
  on(type: "changed", listener: (session: AgentSession, before: Session | null) => void): void;
  /** Follows each time that a session's state has been checked, which is about once a second. */
  on(type: "looked", listener: (session: AgentSession) => void): void;
}

/** For an agent that runs one process for each session. Without this, sessions come from events alone. */
export interface Processes {
  isOwn(process: Process): boolean;
  /** Whether a process runs commands for every session, though it is the child of the one that started it. */
  isShared?(process: Process): boolean;
  /**
   * By pid. A report stays the same object until it changes, and may outlive its process. Without them, the
   * agent names the pid in an event, and sets the status itself.
   */
  reports?(): Map<number, AgentReport>;
  /** Tells a session that has no report yet from a run such as `--version`. */
  isOnScreen(screen: string): boolean;
}

export interface Launching {
  command: string[];
  /** What a person should do when the command's program is missing. */
  howToInstall: string;
  /** What the app offers for a new session. */
  offers(): Promise<Record<"models" | "modes", { value: string; label: string }[]>>;
  /** Every mode that a session can start in. */
  modes: string[];
  /** The arguments for these choices. They go last on the command line. */
  choiceArguments(choices: AgentChoices): string[];
  resumeArguments(conversationId: string): string[];
}

/** An account is one of the agent's config folders. */
export interface Accounts {
  /** The server's own comes first. */
  known(): string[];
  /** Adds the account that the agent uses under `env` to the known ones, and returns it. */
  remember(env: NodeJS.ProcessEnv, cwd: string): string;
  /** The variables that start the agent under `account`. One that is undefined must be unset. */
  environment(account: string): NodeJS.ProcessEnv;
  ofTranscript(path: string): string;
}

/** For ending a session in a plain terminal and resuming it in tmux. `args` are its process's. */
export interface Moving {
  /** The agent's own reason why it cannot be moved now, if there is one. */
  obstacle(session: AgentSession): string | undefined;
  savesConversation(args: string[]): boolean;
  /** What would end with its process, such as a dev server's command. */
  runningWork(session: AgentSession, processes: ProcessTable): string[];
  /** How to start it again as it was. Called once its process has ended. */
  restart(
    session: AgentSession,
    was: { args: string[]; startedAt: number },
  ): Promise<Pick<AgentChoices, "model" | "mode"> & { args: string[] }>;
  takesPrompts(screen: string): boolean;
}

export type PromptStage = "typing" | "pasted" | "unconfirmed" | "sent";

/** How far one prompt has got. It is kept across restarts, so that a second try never sends it twice. */
export interface PromptProgress {
  /** Where an earlier try ended. */
  earlier: { stage: PromptStage; at: number } | undefined;
  /** Records a stage. The first stage's time is kept, since a confirmation of any try counts. */
  reach(stage: PromptStage): void;
  forget(): void;
}

export interface Prompt {
  /** The same on every try. */
  id: string;
  text: string;
  /** Whether a path in the text is a file that came with it, and so is to be attached. */
  isUpload(path: string): boolean;
  /** Sent from outside the conversation, like a broadcast. It must displace nothing that waits there. */
  isFromOutside: boolean;
  progress: PromptProgress;
}

export interface Prompts {
  /** Resolves once the agent is seen to have taken it, and rejects with an `AppError` that says why not. */
  send(session: AgentSession, prompt: Prompt): Promise<void>;
  /** For an agent whose prompts are typed into its terminal, so that a session has to be in tmux. */
  typing?: {
    /** Whether a pane shows this agent, which may still be starting. */
    isInPane(pane: PaneRef): Promise<boolean>;
    /** Empties the agent's box, if it still holds what a refusal quoted as `typed`. */
    clear(session: AgentSession, typed: string): Promise<void>;
  };
}

/** Permission modes, by the agent's own names. Each method keeps the session's `mode` up to date. */
export interface Modes {
  offered(current: string | null): Mode[];
  /** For an agent that does not tell of a mode changed at the desk. */
  refresh?(session: AgentSession): Promise<unknown>;
  /** `typed` is as a person wrote it. */
  set(session: AgentSession, typed: string): Promise<void>;
}

export interface SlashCommand {
  name: string;
  description: string;
}

export interface Completions {
  /** May be slow: the caller keeps the list for a while. */
  commands(session: AgentSession): Promise<SlashCommand[]>;
  /** How a prompt names a file, or a folder if the path ends in a slash. */
  mention(path: string): string;
}

/** The agent's tools, as a rule can name them. */
export interface Tools {
  /** The one of `RULE_TOOLS` that covers a tool, in any case. Undefined for a tool that takes no pattern. */
  ruleToolOf(tool: string): string | undefined;
  /** The built-in tools that take no pattern. */
  others: string[];
  isQuestionOrPlan(tool: string): boolean;
  /** What a past request's call does, going by its card. Undefined for one that no rule answers. */
  actOnCard(detail: PermissionDetail): Act | undefined;
}
