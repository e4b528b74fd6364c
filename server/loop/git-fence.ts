// Makes a push or a merge fail in every process of a turn, a test script included.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, gitLines, type Settings, settingsEnvironment } from "./git.ts";

const NOWHERE = "a-role-may-not-push://";
const NETWORK = ["https://", "http://", "ssh://", "git://", "git@"];

/** Fetching still works. To a remote's own push address, git applies only `insteadOf`. */
function pushSettings(remotes: string[]): Settings {
  const own = remotes.map((line): Settings[number] => [
    `url.${NOWHERE}.${/^\S+\.pushurl /.test(line) ? "insteadOf" : "pushInsteadOf"}`,
    line.replace(/^\S+ /, ""),
  ]);
  return [...NETWORK.map((prefix): Settings[number] => [`url.${NOWHERE}.pushInsteadOf`, prefix]), ...own];
}

/** In this repo only: a project's tests may merge in repos of their own. */
function mergeSettings(gitFolder: string, branches: string[], scratch: string): Settings {
  const file = join(scratch, "gitconfig");
  const section = (name: string): string =>
    `[branch "${name.replaceAll('"', '\\"')}"]\nmergeOptions = --a-role-may-not-merge\n`;
  writeFileSync(file, branches.map(section).join(""));
  return [[`includeIf.gitdir:${gitFolder.replace(/[*?[\\]/g, "\\$&")}.path`, file]];
}

/** Reads the repo. What it returns gives the variables for a turn with that scratch folder. */
export async function prepareGitFence(repo: string): Promise<(scratch: string) => NodeJS.ProcessEnv> {
  const [remotes, branches, gitFolder] = await Promise.all([
    gitLines(repo, "config", "--get-regexp", "^remote\\..*\\.(push)?url$").catch(() => []),
    gitLines(repo, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"),
    git(repo, "rev-parse", "--absolute-git-dir"),
  ]);
  return (scratch) =>
    settingsEnvironment([...pushSettings(remotes), ...mergeSettings(gitFolder, branches, scratch)]);
}
