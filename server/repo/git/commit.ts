import type { Shown } from "../../../shared/repo/contract.ts";
import { type Git, records } from "./git.ts";
import { headCommit } from "./refs.ts";
import { pathsOf, selectShown } from "./selection.ts";

const FAILED = "Nothing was committed.";
const STALE_INDEX = "The commit was made, but what a hook changed in it is still staged as it was before.";

async function stagedPaths(git: Git): Promise<string[]> {
  const plain = ["--name-only", "--no-renames", "--no-relative", "--no-ext-diff", "-z"];
  return records(await git.read(["diff", "--cached", ...plain]));
}

/** Commits these files as they are on disk. Whatever else is staged stays staged, and out of the commit. */
export async function commitFiles(git: Git, message: string, shown: Shown[]): Promise<string> {
  const files = await selectShown(git, shown);
  const paths = files.flatMap(pathsOf);
  const stagedAside = new Set(await stagedPaths(git));
  for (const path of paths) stagedAside.delete(path);
  // `--only` takes no path that git has never heard of.
  const untracked = files.filter(({ status }) => status === "untracked").map(({ path }) => path);
  if (untracked.length) await git.writePaths(["add", "--intent-to-add"], untracked, FAILED);
  try {
    const command = ["commit", "--only", "--quiet", "--cleanup=whitespace", `--message=${message}`];
    await git.writePaths(command, paths, FAILED);
  } catch (error) {
    if (untracked.length) await git.writePaths(["reset", "--quiet"], untracked, FAILED);
    throw error;
  }
  // With `--only`, a formatting hook stages into a temporary index. The real one keeps the old text, so reset
  // it.
  const stale = (await stagedPaths(git)).filter((path) => !stagedAside.has(path));
  if (stale.length) await git.writePaths(["reset", "--quiet"], stale, STALE_INDEX);
  return (await headCommit(git)) as string;
}
