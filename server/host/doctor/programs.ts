import { type Finding, failed, note, ok, warning } from "../../platform/checks.ts";
import { findBrokenModule, rebuildCommand } from "../../platform/native-modules.ts";
import { OLDEST_NODE } from "../../platform/package.ts";
import { findProgram, isAtLeast } from "../../platform/programs.ts";
import { run } from "../../platform/run.ts";
import { ghState } from "../../repo/gh/gh.ts";
import { HOME_SOCKET } from "../../sessions/panes.ts";
import { surveyTmux } from "../../tmux/survey.ts";
import { NEWEST_TESTED_TMUX, OLDEST_TMUX, supportFor, tmuxVersion } from "../../tmux/version.ts";

/** The first with `worktree list -z`. */
const OLDEST_GIT = "2.36";

export function checkNode(): Finding {
  const { node } = process.versions;
  if (!isAtLeast(node, OLDEST_NODE))
    return failed(`Node ${node} is too old.`, `Install ${OLDEST_NODE} or later.`);
  const broken = findBrokenModule();
  if (!broken) return ok(`Node ${node}, and the native modules load.`);
  if (!broken.rebuildHelps) return failed(broken.problem, "Upgrade Node.");
  return failed(broken.problem, `Run \`${rebuildCommand(broken)}\` in pocketdeck's folder.`, broken.folder);
}

export async function checkTmux(): Promise<Finding> {
  const file = findProgram("tmux");
  const fix = "Run `brew install tmux` or `apt install tmux`.";
  if (!file) return failed("tmux was not found.", fix);
  const version = tmuxVersion();
  const problem = await surveyTmux(HOME_SOCKET).then(
    () => undefined,
    (error: Error) => error.message,
  );
  if (problem) return failed("The tmux server does not answer.", "See what `tmux ls` says.", problem);
  if (!version) return note("tmux does not say its version.", file);
  const support = supportFor(version);
  if (support === "too-old") return failed(`tmux ${version} is older than ${OLDEST_TMUX}.`, fix, file);
  return support === "tested"
    ? ok(`tmux ${version}.`)
    : note(`tmux ${version} is newer than ${NEWEST_TESTED_TMUX}, with which this pocketdeck was tested.`);
}

export async function checkGit(): Promise<Finding> {
  const file = findProgram("git");
  const fix = "Run `brew install git` or `apt install git`.";
  if (!file) return warning("git was not found, so the repo panel and the loop do not work.", fix);
  const [version = "0"] = /\d+(\.\d+)+/.exec(await run(file, ["--version"])) ?? [];
  return isAtLeast(version, OLDEST_GIT)
    ? ok(`git ${version}.`)
    : warning(`git ${version} is older than ${OLDEST_GIT}, which the repo panel needs.`, fix, file);
}

export async function checkGh(): Promise<Finding> {
  const { kind, message } = await ghState();
  if (kind === "ready") return ok("gh is logged in.");
  if (kind === "failed")
    return warning("gh cannot reach GitHub.", "See what `gh auth status` says.", message);
  return kind === "gh-missing"
    ? warning(
        "gh is not installed, so pull requests are not shown.",
        "Run `brew install gh`, then `gh auth login`.",
      )
    : warning("gh is not logged in, so pull requests are not shown.", "Run `gh auth login`.");
}
