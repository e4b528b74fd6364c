import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, resolve } from "node:path";
import which from "which";
import { AppError } from "../../shared/errors.ts";
import { folded } from "../../shared/platform/folded.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { NewSession } from "../../shared/sessions/contract.ts";
import { MAX_COMMAND_BYTES, MAX_LIVE_SESSIONS } from "../../shared/sessions/limits.ts";
import { choiceArguments, LAUNCH_MODES } from "../agents/claude/sessions/launch-arguments.ts";
import { accountEnvironment, knownAccounts, rememberAccount } from "../agents/claude/settings/accounts.ts";
import { resolveTypedPath } from "../platform/home.ts";
import { newId } from "../platform/ids.ts";
import { findUserProgram } from "../platform/programs.ts";
import { ProjectFiles, unlessBlocked } from "../platform/project-files.ts";
import { createPane } from "../tmux/panes.ts";
import type { Core } from "../transport/core.ts";
import { resolveAccount } from "./accounts.ts";
import { HOME_SOCKET } from "./panes.ts";
import type { Reconciler } from "./reconciler.ts";
import type { Sessions, Tracked } from "./sessions.ts";
import { writeStartScript } from "./start-script.ts";

async function isFolder(path: string): Promise<boolean> {
  return (await new ProjectFiles(path).stat(path).catch(unlessBlocked))?.kind === "folder";
}

/** Those that are still there. One that does not respond is left out. */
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
  const fix =
    program === "claude" ? "Install Claude Code, or set claudeCommand in config.json." : "Check its name.";
  throw new AppError("command_missing", `"${oneLine(program, 200)}" was not found. ${fix}`);
}

function resolveMode(typed: string): string {
  const mode = LAUNCH_MODES.find((known) => folded(known) === folded(typed));
  if (mode) return mode;
  throw new AppError(
    "bad_request",
    `"${oneLine(typed, 40)}" is no mode. Use one of: ${LAUNCH_MODES.join(", ")}.`,
  );
}

function tmuxName(cwd: string): string {
  const folder = basename(cwd).replace(/[^\p{L}\p{N}]+/gu, "-");
  return `${folder.slice(0, 24)}-${newId().slice(0, 6)}`;
}

/** `env` is the whole environment of whoever asks, where they have one. */
export type LaunchRequest = NewSession & { env?: Record<string, string> };
export type Launch = (request: LaunchRequest) => Promise<Tracked>;

/** A request that has been checked, with its folder, program and account found. */
interface Plan extends LaunchRequest {
  command: string[];
  program: string;
}

export interface Launcher {
  launch: Launch;
  plan(request: LaunchRequest): Promise<Plan>;
  /** With `session`, the new pane becomes that one's. */
  start(plan: Plan, session?: Tracked): Promise<Tracked>;
}

export function createLauncher({ config, home }: Core, sessions: Sessions, reconciler: Reconciler): Launcher {
  async function plan(request: LaunchRequest): Promise<Plan> {
    const { env, mode, account } = request;
    const cwd = await resolveFolder(request.cwd);
    const typed = request.command ?? config.claudeCommand;
    return {
      ...request,
      cwd,
      mode: mode && resolveMode(mode),
      account: account && resolveAccount(account),
      program: basename(typed[0] ?? ""),
      command: await resolveCommand(typed, cwd, env?.PATH),
    };
  }

  async function start(planned: Plan, session?: Tracked): Promise<Tracked> {
    const { cwd, env, program } = planned;
    // A tmux server that was already running may name another account than the server's own.
    const chosen = planned.account || (env ? undefined : knownAccounts()[0]);
    const account = chosen ?? rememberAccount(env ?? {}, cwd);
    const script = await writeStartScript(home, {
      command: [...planned.command, ...choiceArguments(planned)],
      env,
      overrides: { POCKETDECK_HOME: home, ...(chosen && accountEnvironment(chosen)) },
    });
    const activity = { state: "idle", reason: `Running ${oneLine(program, 40)}` } as const;
    const open = async (): Promise<Tracked> => {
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
