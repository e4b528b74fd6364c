// What a role must not do to the repo, checked by comparing it before and after the run.
import { join } from "node:path";
import type { Run } from "../../shared/loop/contract.ts";
import { ProjectFiles } from "../platform/project-files.ts";
import { BUS, nameFiles } from "./bus.ts";
import { commitsSince, currentBranch, git, gitLines, gitUnfiltered, headCommit } from "./git.ts";

export interface RepoSnapshot {
  head: string | null;
  branch: string | null;
  /** "<commit> <name>" for each remote-tracking branch. */
  remoteRefs: string[];
  /** By path, a stamp of each file that differs from HEAD. Only taken for the designer. */
  changes?: Record<string, string>;
}

/**
 * Files that Finder, Xcode and editors write while a person is only reading. They do not count as changes.
 */
const LITTER =
  /(^|\/)(\.DS_Store|\._[^/]*|\.#[^/]*|\.[^/]*\.sw[a-p]|[^/]*~|[^/]*\.xcuserstate|xcuserdata\/.*)$/;

async function stampChanges(repo: string): Promise<Record<string, string>> {
  const outsideBus = ["-z", "--", `:(exclude)${BUS}`];
  const [staged, changed] = await Promise.all([
    gitUnfiltered(repo, "diff", "--cached", "--raw", "--no-renames", "--no-abbrev", ...outsideBus),
    gitUnfiltered(repo, "ls-files", "--modified", "--others", "--exclude-standard", ...outsideBus),
  ]);
  const stamps = new Map<string, string>();
  for (const [, entry = "", path = ""] of staged.matchAll(/([^\0]+)\0([^\0]+)\0/g)) stamps.set(path, entry);
  const project = new ProjectFiles(repo);
  const stamp = async (path: string): Promise<void> => {
    const file = await project.lstat(join(repo, path));
    stamps.set(path, `${stamps.get(path) ?? ""} ${file?.ctimeMs}`);
  };
  await Promise.all(
    [...new Set(changed.split("\0"))].filter((path) => path && !LITTER.test(path)).map(stamp),
  );
  return Object.fromEntries(stamps);
}

function changedFiles({ changes: before }: RepoSnapshot, { changes: after }: RepoSnapshot): string[] {
  if (!before || !after) return [];
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

export async function snapshotRepo(repo: string, role: Run["role"]): Promise<RepoSnapshot> {
  const [head, branch, remoteRefs, changes] = await Promise.all([
    headCommit(repo),
    currentBranch(repo),
    gitLines(repo, "for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes"),
    role === "design" ? stampChanges(repo) : undefined,
  ]);
  return { head, branch, remoteRefs, changes };
}

/** Finds a remote-tracking branch that a push moved. A fetch moves them too, so the reflog decides. */
async function pushedRef(
  repo: string,
  before: RepoSnapshot,
  after: RepoSnapshot,
): Promise<string | undefined> {
  const known = new Set(before.remoteRefs);
  for (const line of after.remoteRefs.filter((ref) => !known.has(ref))) {
    const name = line.replace(/^\S+ /, "");
    if ((await git(repo, "reflog", "-1", "--format=%gs", name, "--")) === "update by push") return name;
  }
  return undefined;
}

async function historyBreach(repo: string, { head, branch }: RepoSnapshot): Promise<string | undefined> {
  const [commits, merges, lost] = await Promise.all([
    commitsSince(repo, head),
    commitsSince(repo, head, "--merges"),
    head && git(repo, "rev-list", "-1", `HEAD..${head}`),
  ]);
  if (lost) return "commits were removed from the branch";
  if (merges[0]) return `the merge commit ${merges[0].hash.slice(0, 8)} was made`;
  if (!commits[0]) return undefined;
  const holders = await gitLines(
    repo,
    "for-each-ref",
    "--format=%(refname:lstrip=2)",
    "--contains",
    commits[0].hash,
    "refs/heads",
  );
  const other = holders.find((name) => name !== branch);
  return other && `work was merged between this branch and ${other}`;
}

/** What happened during a run that its role may not do, if anything. */
export async function findBreach(
  repo: string,
  role: Run["role"],
  before: RepoSnapshot,
): Promise<string | undefined> {
  const after = await snapshotRepo(repo, role);
  const pushed = await pushedRef(repo, before, after);
  if (pushed) return `${pushed.replace("refs/remotes/", "")} was pushed`;
  if (after.branch !== before.branch) return "another branch was checked out";
  if (after.head !== before.head)
    return role === "design" ? "the branch moved to another commit" : historyBreach(repo, before);
  const changed = changedFiles(before, after);
  return changed.length ? `${nameFiles(changed)} changed in the code or the git index` : undefined;
}
