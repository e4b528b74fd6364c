import { AppError } from "../../shared/errors.ts";
import type { RoundRecord } from "../../shared/loop/contract.ts";
import { childEnvironment } from "../platform/programs.ts";
import { ProjectFiles, unlessBlocked } from "../platform/project-files.ts";
import { run } from "../platform/run.ts";

// `git status` in a large repo with a cold cache.
const GIT_TIMEOUT_MS = 60_000;

export type Settings = [key: string, value: string][];

/** Settings that outrank every config file, in each git that inherits them. */
export function settingsEnvironment(settings: Settings): NodeJS.ProcessEnv {
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/** Only ever reads, takes no lock, and starts no file monitor that a role may have configured. */
async function gitWith(settings: Settings, repo: string, args: string[]): Promise<string> {
  const env = { ...childEnvironment(), ...settingsEnvironment([...settings, ["core.fsmonitor", "false"]]) };
  const flags = ["--no-optional-locks", "-C", repo];
  return (await run("git", [...flags, ...args], { env, timeoutMs: GIT_TIMEOUT_MS })).replace(/\n$/, "");
}

export function git(repo: string, ...args: string[]): Promise<string> {
  return gitWith([], repo, args);
}

/** For a command that reads the working tree. A filter is a program, and would run outside any run. */
export async function gitUnfiltered(repo: string, ...args: string[]): Promise<string> {
  const keys = await gitLines(repo, "config", "--name-only", "--get-regexp", "^filter\\.").catch(() => []);
  return gitWith(
    keys.map((key) => [key, ""]),
    repo,
    args,
  );
}

export async function gitLines(repo: string, ...args: string[]): Promise<string[]> {
  return (await git(repo, ...args)).split("\n").filter(Boolean);
}

/** The top of the repo that holds a folder. */
export async function repoAt(folder: string): Promise<string> {
  const project = new ProjectFiles(folder);
  if ((await project.stat(folder).catch(unlessBlocked))?.kind !== "folder")
    throw new AppError("loop_needs_git", `There is no folder ${folder}. Check the path.`);
  const top = await git(folder, "rev-parse", "--show-toplevel").catch(() => "");
  if (!top)
    throw new AppError("loop_needs_git", `${folder} is not in a git repository. Run \`git init\` there.`);
  return project.realpath(top);
}

/** Null when HEAD is detached. */
export async function currentBranch(repo: string): Promise<string | null> {
  return (await git(repo, "branch", "--show-current")) || null;
}

/** Null before the first commit. */
export function headCommit(repo: string): Promise<string | null> {
  return git(repo, "rev-parse", "--verify", "--quiet", "HEAD").catch(() => null);
}

/** Oldest first. */
export async function commitsSince(
  repo: string,
  base: string | null | undefined,
  ...filters: string[]
): Promise<RoundRecord["commits"]> {
  const range = base ? `${base}..HEAD` : "HEAD";
  const args = [
    "log",
    "--reverse",
    "--no-show-signature",
    "--format=%H %s",
    ...filters,
    "--end-of-options",
    range,
    "--",
  ];
  const lines = await gitLines(repo, ...args).catch(() => []);
  return lines.map((line) => ({ hash: line.replace(/ .*/s, ""), subject: line.replace(/^\S+ /, "") }));
}
