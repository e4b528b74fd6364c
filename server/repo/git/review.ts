import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { MAX_LISTED_COMMITS, MAX_LISTED_FILES } from "../../../shared/repo/limits.ts";
import type { Commit, Review } from "../../../shared/repo/model.ts";
import { githubOf, mainRemote } from "./config.ts";
import { filesBetween } from "./diff.ts";
import { fairShare } from "./fair-share.ts";
import type { Git } from "./git.ts";
import { type BranchRef, headCommit, listBranches } from "./refs.ts";

/** The remote's copy of a branch comes first: a local `main` is often behind. */
function findBase(branches: BranchRef[], remote = "origin", prBase?: string): BranchRef | undefined {
  const named = (name: string | null | undefined): BranchRef | undefined =>
    branches.find((branch) => branch.name === name);
  const either = (name?: string): BranchRef | undefined =>
    name ? (named(`${remote}/${name}`) ?? named(name)) : undefined;
  return either(prBase) ?? named(named(`${remote}/HEAD`)?.target) ?? either("main") ?? either("master");
}

async function commitsBetween(git: Git, base: string, head: string): Promise<Commit[]> {
  const shape = [
    "--format=%H%x00%at%x00%an%x00%s",
    "--encoding=UTF-8",
    `--max-count=${MAX_LISTED_COMMITS + 1}`,
  ];
  const { stdout } = await git.read(["rev-list", ...shape, `${base}..${head}`, "--"]);
  const lines = stdout.toString().split("\n");
  return lines.flatMap((line) => {
    const [id = "", seconds, author = "", subject] = line.split("\0");
    return subject === undefined ? [] : { id, author, subject, at: Number(seconds) * 1000 };
  });
}

/** A branch's name is only ever looked up in git's own list. Commands get its commit id. */
export async function readReview(git: Git, wanted: { base?: string; prBase?: string }): Promise<Review> {
  const [branches, head] = await Promise.all([listBranches(git), headCommit(git)]);
  const base = wanted.base
    ? branches.find(({ name }) => name === wanted.base)
    : findBase(branches, mainRemote(git.config), wanted.prBase);
  if (wanted.base && !base) {
    throw new AppError(
      "bad_branch",
      `There is no branch "${oneLine(wanted.base, 200)}". Choose another base.`,
    );
  }
  const review: Review = {
    base: base?.name ?? null,
    branches: branches.filter(({ target }) => !target).map(({ name }) => name),
    remote: mainRemote(git.config) ?? null,
    github: githubOf(git.config),
    range: null,
    files: [],
    commits: [],
    cut: false,
  };
  const fork = base && head && (await git.value("merge-base", base.commit, head));
  if (!fork) return review;
  const [{ files, cut }, commits] = await Promise.all([
    filesBetween(git, fork, head),
    commitsBetween(git, base.commit, head),
  ]);
  return {
    ...review,
    range: { before: fork, after: head },
    files: fairShare(files, MAX_LISTED_FILES),
    commits: commits.slice(0, MAX_LISTED_COMMITS),
    cut: cut || files.length > MAX_LISTED_FILES || commits.length > MAX_LISTED_COMMITS,
  };
}
