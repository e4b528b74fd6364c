// What a role must not do to the repo, checked by comparing it before and after the turn.
import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Run } from "../../shared/loop/contract.ts";
import { BUS } from "./bus.ts";
import { commitsSince, currentBranch, git, gitLines, gitUnfiltered, headCommit } from "./git.ts";

export interface RepoSnapshot {
  head: string | null;
  branch: string | null;
  /** "<commit> <name>" for each remote-tracking branch. */
  remoteRefs: string[];
  /** A digest of the index and of every changed file. Only taken for the designer. */
  contents: string | null;
}

async function digestContents(repo: string): Promise<string> {
  const outsideBus = ["-z", "--", `:(exclude)${BUS}`];
  const [index, changed] = await Promise.all([
    git(repo, "ls-files", "--stage", ...outsideBus),
    gitUnfiltered(repo, "ls-files", "--modified", "--others", "--exclude-standard", ...outsideBus),
  ]);
  const hash = createHash("sha256").update(index);
  for (const path of changed.split("\0").filter(Boolean)) {
    hash.update(`${path}\0${lstatSync(join(repo, path), { throwIfNoEntry: false })?.ctimeMs}\0`);
  }
  return hash.digest("hex");
}

export async function snapshotRepo(repo: string, role: Run["role"]): Promise<RepoSnapshot> {
  const [head, branch, remoteRefs, contents] = await Promise.all([
    headCommit(repo),
    currentBranch(repo),
    gitLines(repo, "for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes"),
    role === "design" ? digestContents(repo) : null,
  ]);
  return { head, branch, remoteRefs, contents };
}

/** A fetch moves these branches too, and only the reflog tells the two apart. */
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

/** What happened during a turn that its role may not do, if anything. */
export async function findBreach(
  repo: string,
  role: Run["role"],
  before: RepoSnapshot,
): Promise<string | undefined> {
  const after = await snapshotRepo(repo, role);
  const pushed = await pushedRef(repo, before, after);
  if (pushed) return `${pushed.replace("refs/remotes/", "")} was pushed`;
  if (after.branch !== before.branch) return "another branch was checked out";
  if (after.contents !== before.contents) return "the code or the git index changed";
  if (after.head === before.head) return undefined;
  return role === "design" ? "the branch moved to another commit" : historyBreach(repo, before);
}
