import { AppError } from "../../shared/errors.ts";
import type { RoundRecord } from "../../shared/loop/contract.ts";
import { ProjectFiles, unlessBlocked } from "../platform/project-files.ts";
import { type GitConfig, harmlessEnvironment } from "../repo/git/config.ts";
import { readGit } from "../repo/git/read.ts";

/** Enough for the status of a large repo with a cold cache. */
const LIMITS = { timeoutMs: 60_000, maxBytes: 64 * 1024 * 1024 };

async function read(repo: string, config: GitConfig, args: string[]): Promise<string> {
  const { stdout, cut } = await readGit(repo, harmlessEnvironment(config), args, LIMITS);
  if (cut) throw new AppError("git_failed", "git listed over 64 MB. Have it ignore what the build makes.");
  return stdout.toString().replace(/\n$/, "");
}

export function git(repo: string, ...args: string[]): Promise<string> {
  return read(repo, [], args);
}

/**
 * Runs git with no filters, for commands that read the working tree. A role could have configured a filter
 * that runs its code.
 */
export async function gitUnfiltered(repo: string, ...args: string[]): Promise<string> {
  const keys = await gitLines(repo, "config", "--name-only", "--get-regexp", "^filter\\.").catch(() => []);
  const filters = keys.map((key) => ({ key, value: "", local: true }));
  return read(repo, filters, args);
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
