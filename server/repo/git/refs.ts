import { Git } from "./git.ts";
import { branchInHeadFile, type Place } from "./place.ts";

export interface BranchRef {
  /** As people say it: `main`, or `origin/main`. */
  name: string;
  remote: boolean;
  commit: string;
  /** The branch that a remote's HEAD names. */
  target: string | null;
}

const shortName = (ref: string): string => ref.replace(/^refs\/(heads|remotes)\//, "");

/** Local branches first. */
export async function listBranches(git: Git): Promise<BranchRef[]> {
  const format = "--format=%(objectname) %(refname) %(symref)";
  const { stdout } = await git.read(["for-each-ref", format, "refs/heads", "refs/remotes"]);
  const lines = stdout.toString().split("\n").slice(0, -1);
  return lines.map((line) => {
    const [commit = "", ref = "", target] = line.split(" ");
    const remote = ref.startsWith("refs/remotes/");
    return { name: shortName(ref), remote, commit, target: target ? shortName(target) : null };
  });
}

export async function currentBranch(place: Place): Promise<string | null> {
  const name = await branchInHeadFile(place);
  return name === undefined ? (await Git.open(place)).value("branch", "--show-current") : name;
}

/** Null before the first commit. */
export function headCommit(git: Git): Promise<string | null> {
  return git.value("rev-parse", "--quiet", "--verify", "HEAD^{commit}");
}
