// Makes a push or a merge fail in every process of a run, a test script included, and marks its commits.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Settings, settingsEnvironment } from "../repo/git/config.ts";
import { git, gitLines } from "./git.ts";

/** Ends the committer's name in a role's commits, which tells them from those a person makes meanwhile. */
export const COMMITTER_MARK = "(loop)";

const NOWHERE = "a-role-may-not-push://";
const NETWORK = ["https://", "http://", "ssh://", "git://", "git@"];

/**
 * Rewrites push addresses to one that fails. Git ignores `pushInsteadOf` for a remote with a `pushurl`, so
 * that takes `insteadOf`.
 */
function pushSettings(remotes: string[]): Settings {
  const own = remotes.map((line): Settings[number] => [
    `url.${NOWHERE}.${/^\S+\.pushurl /.test(line) ? "insteadOf" : "pushInsteadOf"}`,
    line.replace(/^\S+ /, ""),
  ]);
  return [...NETWORK.map((prefix): Settings[number] => [`url.${NOWHERE}.pushInsteadOf`, prefix]), ...own];
}

/** In this repo only: a project's tests may merge and commit in repos of their own. */
function repoSettings(gitFolder: string, branches: string[], committer: string, scratch: string): Settings {
  const file = join(scratch, "gitconfig");
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const section = (name: string): string =>
    `[branch ${quoted(name)}]\nmergeOptions = --a-role-may-not-merge\n`;
  writeFileSync(file, `${branches.map(section).join("")}[committer]\nname = ${quoted(committer)}\n`);
  return [[`includeIf.gitdir:${gitFolder.replace(/[*?[\\]/g, "\\$&")}.path`, file]];
}

/** Reads the repo, and returns a function that builds a run's git variables from its scratch folder. */
export async function prepareGitFence(repo: string): Promise<(scratch: string) => NodeJS.ProcessEnv> {
  const [remotes, branches, gitFolder, identity] = await Promise.all([
    gitLines(repo, "config", "--get-regexp", "^remote\\..*\\.(push)?url$").catch(() => []),
    gitLines(repo, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"),
    git(repo, "rev-parse", "--absolute-git-dir"),
    git(repo, "var", "GIT_COMMITTER_IDENT").catch(() => ""),
  ]);
  const committer = `${identity.replace(/ <.*/, "")} ${COMMITTER_MARK}`.trim();
  return (scratch) => ({
    ...settingsEnvironment([
      ...pushSettings(remotes),
      ...repoSettings(gitFolder, branches, committer, scratch),
    ]),
    // This variable outranks the `committer.name` setting, so replace it if the user has it set.
    GIT_COMMITTER_NAME: process.env.GIT_COMMITTER_NAME && committer,
  });
}
