import type { Shown } from "../../shared/repo/contract.ts";
import type { Git } from "./git.ts";
import { headCommit } from "./refs.ts";
import { pathsOf, selectShown } from "./selection.ts";

const FAILED = "Nothing was committed.";

/** Commits these files as they are on disk. Whatever else is staged stays staged, and out of the commit. */
export async function commitFiles(git: Git, message: string, shown: Shown[]): Promise<string> {
  const files = await selectShown(git, shown);
  // `--only` takes no path that git has never heard of.
  const untracked = files.filter(({ status }) => status === "untracked").map(({ path }) => path);
  if (untracked.length) await git.writePaths(["add", "--intent-to-add"], untracked, FAILED);
  try {
    const command = ["commit", "--only", "--quiet", "--cleanup=whitespace", `--message=${message}`];
    await git.writePaths(command, files.flatMap(pathsOf), FAILED);
  } catch (error) {
    if (untracked.length) await git.writePaths(["reset", "--quiet"], untracked, FAILED);
    throw error;
  }
  return (await headCommit(git)) as string;
}
