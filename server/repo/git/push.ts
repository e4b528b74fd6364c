import { AppError } from "../../../shared/errors.ts";
import { withoutCredentials } from "../../../shared/repo/github.ts";
import { mainRemote, setting } from "./config.ts";
import type { Git } from "./git.ts";
import { currentBranch } from "./refs.ts";

const FAILED = "The push failed. If git needs a password or a pull first, do that in the terminal.";

/**
 * Pushes the branch to its own name, so that one begun from `origin/main` never lands on main. The
 * refspec is spelled out, so no setting can make it forced. Returns where it went.
 */
export async function pushBranch(git: Git): Promise<string> {
  const branch = await currentBranch(git.place);
  if (!branch) throw new AppError("no_branch");
  const ofBranch = (key: string): string | undefined => setting(git.config, `branch.${branch}.${key}`);
  const choices = [ofBranch("pushremote"), setting(git.config, "remote.pushdefault"), ofBranch("remote")];
  const remote = choices.find((name) => name && name !== ".") ?? mainRemote(git.config);
  if (!remote) throw new AppError("no_remote");
  const ref = `refs/heads/${branch}`;
  const upstream = ofBranch("merge") === ref ? [] : ["--set-upstream"];
  await git.write(["push", ...upstream, "--", remote, `${ref}:${ref}`], FAILED);
  return withoutCredentials(`${remote}/${branch}`);
}
