import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/visible-text.ts";
import { newId } from "../core/ids.ts";
import { mainRemote } from "./config.ts";
import { type Git, records } from "./git.ts";
import { headCommit, listBranches } from "./refs.ts";
import { readChanges } from "./status.ts";

/** The main working tree comes first. */
async function listWorktrees(git: Git): Promise<{ path: string; ref?: string }[]> {
  const trees: { path: string; ref?: string }[] = [];
  for (const record of records(await git.read(["worktree", "list", "--porcelain", "-z"]))) {
    if (record.startsWith("worktree ")) trees.push({ path: record.slice("worktree ".length) });
    if (record.startsWith("branch "))
      Object.assign(trees.at(-1) ?? {}, { ref: record.slice("branch ".length) });
  }
  return trees;
}

/** Beside the repository, not in it, where its own tools would find a second copy of everything. */
function freePath(main: string, branch: string): string {
  const path = join(
    dirname(main),
    `${basename(main)}.worktrees`,
    branch.replace(/[^\p{L}\p{N}._]+/gu, "-").slice(0, 60),
  );
  return existsSync(path) ? `${path}-${newId().slice(0, 4)}` : path;
}

/** What follows `git worktree add`: the branch as it is, a copy of the remote's, or a new one from HEAD. */
async function addArguments(git: Git, branch: string, path: string): Promise<string[]> {
  const branches = await listBranches(git);
  if (branches.some(({ name, remote }) => !remote && name === branch)) return ["--", path, branch];
  const checked = await git.value("check-ref-format", "--normalize", `refs/heads/${branch}`);
  if (checked !== `refs/heads/${branch}` || branch.startsWith("-")) throw new AppError("bad_branch");
  const theirs = `${mainRemote(git.config)}/${branch}`;
  if (branches.some(({ name, remote }) => remote && name === theirs)) {
    return ["--track", "-b", branch, "--", path, `refs/remotes/${theirs}`];
  }
  const head = await headCommit(git);
  if (!head) throw new AppError("bad_branch", "A worktree needs a commit to start from. Commit first.");
  return ["-b", branch, "--", path, head];
}

/** The path of the branch's own worktree, made if it has none. */
export async function ensureWorktree(git: Git, branch: string): Promise<string> {
  const [main = { path: git.place.root }, ...linked] = await listWorktrees(git);
  const ref = `refs/heads/${branch}`;
  if (main.ref === ref) {
    const fix = "Choose another branch, or start without a worktree.";
    throw new AppError(
      "bad_branch",
      `"${oneLine(branch, 200)}" is checked out in the repository itself. ${fix}`,
    );
  }
  const existing = linked.find((tree) => tree.ref === ref && existsSync(tree.path));
  if (existing) return existing.path;
  const path = freePath(main.path, branch);
  await git.write(["worktree", "add", ...(await addArguments(git, branch, path))], "No worktree was made.");
  return path;
}

/** Its branch, if removing it loses nothing. Commits on a detached HEAD would be lost. */
export async function branchIfClean(git: Git): Promise<string | null> {
  const { files, operation, branch } = await readChanges(git);
  return files.length || operation ? null : branch;
}

/** Never forced, so git too refuses one that has changes. The branch stays. */
export function removeWorktree(git: Git): Promise<void> {
  return git.write(["worktree", "remove", "--", git.place.root], "The worktree was kept.");
}
