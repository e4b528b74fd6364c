// The many ways to say one thing to git.
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { MAX_COMMAND_CHARACTERS } from "../../../../shared/inbox/rules/limits.ts";
import { kindOf, textOf } from "../syntax/paths.ts";
import { setOf } from "../syntax/programs.ts";
import { fromFirstOperand, readOptions } from "./options.ts";
import { type Arg, type Invocation, textsOf } from "./words.ts";

export interface GitCommand {
  /** `**` for an alias that cannot be followed. */
  verb: string;
  args: Arg[];
  cwd: string;
  /** The settings of the command line, the repo and the user, as one text. */
  config(): string;
}

const GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace";

/** An alias cannot replace these, so they need no look at the settings. */
const EVERYDAY_VERBS = setOf(`
  add blame branch checkout clean clone commit config diff fetch grep log ls-files merge mv pull push rebase
  remote reset restore rev-parse rm show stash status switch tag worktree
`);

const smallText = (path: string): string => textOf(path, MAX_COMMAND_CHARACTERS) ?? "";

function gitFolder(cwd: string): string | undefined {
  const path = join(cwd, ".git");
  if (kindOf(path) === "folder") return path;
  const linked = /^gitdir: (.*)/.exec(smallText(path))?.[1];
  if (linked) return resolve(cwd, linked);
  return cwd === "/" ? undefined : gitFolder(dirname(cwd));
}

function savedConfig(cwd: string): string[] {
  const folder = gitFolder(cwd);
  const own = folder ? [resolve(folder, smallText(join(folder, "commondir")).trim(), "config")] : [];
  return [...own, join(homedir(), ".gitconfig"), join(homedir(), ".config/git/config")].map(smallText);
}

export function readGit(invocation: Invocation): GitCommand {
  const rest = fromFirstOperand(invocation.args, GLOBAL_VALUED);
  const global = readOptions(invocation.args.slice(0, invocation.args.length - rest.length), GLOBAL_VALUED);
  const cwd = resolve(invocation.cwd, ...textsOf(global.valuesOf("-C")));
  const given = textsOf(global.valuesOf("-c")).map((setting) => setting.replace(/^[^=]*\./, ""));
  const config = (): string => [...given, ...savedConfig(cwd)].join("\n");
  const [verb = "", args] = [rest[0]?.text, rest.slice(1)];
  if (EVERYDAY_VERBS.has(verb) || !/^[\w-]+$/.test(verb)) return { verb, args, cwd, config };
  const alias = new RegExp(`^\\s*${verb}\\s*=\\s*"?([^\\r\\n"]*)`, "im").exec(config())?.[1];
  const [meant = verb, ...more] = alias?.replace(/^!git /, "").split(/\s+/) ?? [];
  const isPlain = !alias || (EVERYDAY_VERBS.has(meant) && !/[;&|$]/.test(alias));
  return { verb: isPlain ? meant : "**", args: [...more.map((text) => ({ text })), ...args], cwd, config };
}

export interface Push {
  /** `**` stands for any. */
  remote: string;
  branches: string[];
  /** The options that its refspecs amount to. */
  implied: string[];
}

export const PUSH_VALUED = "-o --push-option --repo --receive-pack --exec";

export const branchOf = (refspec: string): string =>
  refspec.replace(/^.*:|^\+/, "").replace(/^(refs\/)?heads\//, "");

/** Where a push goes. `mayHaveSwitched`: an earlier command of the line can have changed the branch. */
export function readPush({ args, cwd, config }: GitCommand, mayHaveSwitched: boolean): Push {
  const options = readOptions(args, PUSH_VALUED);
  const [remote = "**", ...refspecs] = textsOf(options.operands);
  function current(): string {
    const folder = !mayHaveSwitched && gitFolder(cwd);
    return (folder && /^ref: refs\/heads\/(.*)/.exec(smallText(join(folder, "HEAD")))?.[1]) || "**";
  }
  const branches = refspecs.map(branchOf).map((name) => (/^(HEAD|@)$/.test(name) ? current() : name || "**"));
  const implied = [
    ...(refspecs.some((refspec) => refspec.startsWith("+")) ? ["-f"] : []),
    ...(refspecs.some((refspec) => /^\+?:./.test(refspec)) ? ["-d"] : []),
  ];
  if (options.has("--all", "--branches", "--mirror")) branches.push("**");
  else if (!refspecs.length && !options.has("--tags")) {
    const settings = config();
    const isRedirected = /^\s*(push\s*=|mirror\s*=|default\s*=\s*(upstream|sessionParts|matching))/im.test(
      settings,
    );
    branches.push(isRedirected ? "**" : current());
    if (/^\s*(push\s*=\s*"?\+|mirror\s*=\s*true)/im.test(settings)) implied.push("-f");
  }
  // An address may be that of any remote.
  return { remote: /[/:]/.test(remote) ? "**" : remote, branches, implied };
}
