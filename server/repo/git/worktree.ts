import { basename, dirname, join } from "node:path";
import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { MAX_NAMES_BYTES } from "../../../shared/repo/limits.ts";
import { newId } from "../../platform/ids.ts";
import { isGone, ProjectFiles } from "../../platform/project-files.ts";
import { mainRemote } from "./config.ts";
import { type Git, records } from "./git.ts";
import { headCommit, listBranches } from "./refs.ts";

const NOT_MADE = "No worktree was made.";

interface Worktree {
  path: string;
  ref?: string;
}

/** The main working tree comes first. */
async function listWorktrees(git: Git): Promise<Worktree[]> {
  const trees: Worktree[] = [];
  for (const record of records(await git.read(["worktree", "list", "--porcelain", "-z"]))) {
    if (record.startsWith("worktree ")) trees.push({ path: record.slice("worktree ".length) });
    if (record.startsWith("branch "))
      Object.assign(trees.at(-1) ?? {}, { ref: record.slice("branch ".length) });
  }
  return trees;
}

/** Beside the repository, not in it, where its own tools would find a second copy of everything. */
async function freePath(main: string, branch: string): Promise<string> {
  const path = join(
    dirname(main),
    `${basename(main)}.worktrees`,
    branch.replace(/[^\p{L}\p{N}._]+/gu, "-").slice(0, 60),
  );
  return (await new ProjectFiles(main).exists(path)) ? `${path}-${newId().slice(0, 4)}` : path;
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
  const existing = linked.find((tree) => tree.ref === ref);
  if (existing && !(await isGone(existing.path))) return existing.path;
  const path = await freePath(main.path, branch);
  await forgetDeleted(
    git,
    linked.filter((tree) => tree === existing || tree.path === path),
  );
  await git.write(["worktree", "add", ...(await addArguments(git, branch, path))], NOT_MADE);
  return path;
}

/** git lists a worktree that was deleted by hand, and refuses its branch and its path to any other. */
async function forgetDeleted(git: Git, trees: Worktree[]): Promise<void> {
  for (const { path } of trees) {
    if (await isGone(path)) await git.write(["worktree", "remove", "--", path], NOT_MADE);
  }
}

/** Makes a removed worktree again. If its branch has been deleted since, that begins again at `commit`. */
export async function restoreWorktree(
  git: Git,
  { path, branch, commit }: { path: string; branch: string; commit: string },
): Promise<void> {
  const trees = await listWorktrees(git);
  const ref = `refs/heads/${branch}`;
  if (!(await isGone(path)) && trees.some((tree) => tree.path === path)) return;
  const rivals = trees.filter((tree) => tree.ref === ref || tree.path === path);
  for (const rival of rivals) {
    if (await isGone(rival.path)) continue;
    const where = `"${oneLine(branch, 200)}" is now checked out in ${oneLine(rival.path, 300)}`;
    throw new AppError("bad_branch", `${where}. Switch to another branch there first.`);
  }
  await forgetDeleted(git, rivals);
  const hasBranch = await git.value("rev-parse", "--quiet", "--verify", ref);
  const rest = hasBranch ? ["--", path, branch] : ["-b", branch, "--", path, commit];
  await git.write(["worktree", "add", ...rest], NOT_MADE);
}

/** What git would delete with a clean worktree, and could not bring back. */
export async function pathsOutsideGit(git: Git): Promise<string[]> {
  const status =
    "status --porcelain -z --ignored=matching --untracked-files=normal --ignore-submodules=dirty";
  const [listing, index] = await Promise.all([
    git.read(status.split(" ")),
    git.read(["ls-files", "-v", "-z"], { maxBytes: MAX_NAMES_BYTES }),
  ]);
  if (listing.cut || index.cut) {
    throw new AppError(
      "worktree_in_use",
      "It has too many files to keep a copy of. Remove it in the terminal.",
    );
  }
  const ignored = records(listing).flatMap((record) => /^!! (.+?)\/?$/s.exec(record)?.[1] ?? []);
  // Edits to a file marked assume-unchanged or skip-worktree show in no status.
  const unwatched = records(index).flatMap((record) => /^[a-zS] (.+)$/s.exec(record)?.[1] ?? []);
  return [...ignored, ...unwatched];
}

/** The repository that a worktree belongs to. */
export async function mainWorktree(git: Git): Promise<string> {
  return (await listWorktrees(git))[0]?.path ?? git.place.root;
}

/** Never forced, so git too refuses one that has changes. The branch stays. */
export function removeWorktree(git: Git): Promise<void> {
  return git.write(["worktree", "remove", "--", git.place.root], "The worktree was kept.");
}
