import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, resolve } from "node:path";
import which from "which";
import { AppError } from "../../shared/errors.ts";
import { folded } from "../../shared/platform/folded.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { NewSession } from "../../shared/sessions/contract.ts";
import { MAX_COMMAND_BYTES, MAX_LIVE_SESSIONS } from "../../shared/sessions/limits.ts";
import { type Agents, partOf } from "../agents/agents.ts";
import { resolveTypedPath } from "../platform/home.ts";
import { newId } from "../platform/ids.ts";
import { findUserProgram } from "../platform/programs.ts";
import { ProjectFiles, unlessBlocked } from "../platform/project-files.ts";
import { createPane } from "../tmux/panes.ts";
import type { Core } from "../transport/core.ts";
import { resolveAccount } from "./accounts.ts";
import type { InstalledAgents } from "./installed-agents.ts";
import { HOME_SOCKET } from "./panes.ts";
import type { Reconciler } from "./reconciler.ts";
import type { ListedSession, Sessions } from "./sessions.ts";
import { writeStartScript } from "./start-script.ts";

async function isFolder(path: string): Promise<boolean> {
  return (await new ProjectFiles(path).stat(path).catch(unlessBlocked))?.kind === "folder";
}

/** The folders that still exist. One that does not respond is left out. */
export async function existingFolders(paths: string[]): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => isFolder(path).catch(() => false)));
  return paths.filter((_, at) => found[at]);
}

/** The real path of a folder as a person types it. A relative one starts at their home. */
export async function resolveFolder(typed: string): Promise<string> {
  const path = resolveTypedPath(typed, homedir());
  if (!(await isFolder(path)))
    throw new AppError("bad_folder", `There is no folder at ${oneLine(path, 300)}. Check the path.`);
  return new ProjectFiles(path).realpath(path);
}

async function resolveCommand(
  [program = "", ...args]: string[],
  cwd: string,
  fix: string,
  callersPath?: string,
): Promise<string[]> {
  if (Buffer.byteLength([program, ...args].join(" ")) > MAX_COMMAND_BYTES) {
    throw new AppError(
      "too_large",
      `The command is longer than ${MAX_COMMAND_BYTES / 1024} KB. Put it in a script.`,
    );
  }
  const name = program.includes("/") ? resolve(cwd, program) : program;
  const folders = callersPath?.split(delimiter).map((folder) => resolve(cwd, folder));
  const callersOwn = name && folders && (await which(name, { path: folders.join(delimiter), nothrow: true }));
  const path = callersOwn || (name && (await findUserProgram(name)));
  if (path) return [path, ...args];
  throw new AppError("command_missing", `"${oneLine(program, 200)}" was not found. ${fix}`);
}

function resolveMode(typed: string, modes: string[]): string {
  const mode = modes.find((known) => folded(known) === folded(typed));
  if (mode) return mode;
  throw new AppError("bad_request", `"${oneLine(typed, 40)}" is no mode. Use one of: ${modes.join(", ")}.`);
}

function tmuxName(cwd: string): string {
  const folder = basename(cwd).replace(/[^\p{L}\p{N}]+/gu, "-");
  return `${folder.slice(0, 24)}-${newId().slice(0, 6)}`;
}

/** `env` is the caller's whole environment. `pocketdeck new` sends one, and the app does not. */
export type LaunchRequest = NewSession & { env?: Record<string, string> };
export type Launch = (request: LaunchRequest) => Promise<ListedSession>;

/** A request that has been checked, with its folder, program and account found. */
interface Plan extends LaunchRequest {
  agent: string;
  command: string[];
  program: string;
}

export interface Launcher {
  launch: Launch;
  plan(request: LaunchRequest): Promise<Plan>;
  /** Starts the agent in a new pane. Given a `session`, that one gets the pane, and no new one is listed. */
  start(plan: Plan, session?: ListedSession): Promise<ListedSession>;
}

export function createLauncher(
  { home }: Core,
  agents: Agents,
  sessions: Sessions,
  reconciler: Reconciler,
  installed: InstalledAgents,
): Launcher {
  async function plan(request: LaunchRequest): Promise<Plan> {
    const { env, mode, account } = request;
    const agent = await installed.choose(request);
    const { command, modes, howToInstall } = partOf(agent, "launching");
    const cwd = await resolveFolder(request.cwd);
    const typed = request.command ?? command;
    const fix = typed[0] === command[0] ? howToInstall : "Check its name.";
    return {
      ...request,
      agent: agent.name,
      cwd,
      mode: mode && resolveMode(mode, modes),
      account: account && resolveAccount(account, partOf(agent, "accounts").known()),
      program: basename(typed[0] ?? ""),
      command: await resolveCommand(typed, cwd, fix, env?.PATH),
    };
  }

  async function start(planned: Plan, session?: ListedSession): Promise<ListedSession> {
    const { cwd, env, program } = planned;
    const agent = agents.get(planned.agent);
    const { accounts } = agent;
    // A running tmux server's environment may select another account, so the default one is set explicitly.
    const chosen = planned.account || (env ? undefined : accounts?.known()[0]);
    const account = chosen ?? accounts?.remember(env ?? {}, cwd) ?? null;
    const script = await writeStartScript(home, {
      command: [...planned.command, ...partOf(agent, "launching").choiceArguments(planned)],
      env,
      overrides: { POCKETDECK_HOME: home, ...(chosen && accounts?.environment(chosen)) },
    });
    const activity = { state: "idle", reason: `Running ${oneLine(program, 40)}` } as const;
    const open = async (): Promise<ListedSession> => {
      if (!session && sessions.live().length >= MAX_LIVE_SESSIONS) throw new AppError("too_many_sessions");
      const command = ["/bin/sh", script];
      const pane = await createPane(HOME_SOCKET, { name: tmuxName(cwd), cwd, command, env: {} });
      if (!session) return sessions.add({ cwd, pane, activity, account });
      sessions.update(session, { pane, activity, account, process: null, status: null, heard: false });
      return session;
    };
    return reconciler.exclusively(open).catch(async (error: unknown) => {
      await rm(script, { force: true });
      throw error;
    });
  }

  return { plan, start, launch: async (request) => start(await plan(request)) };
}
