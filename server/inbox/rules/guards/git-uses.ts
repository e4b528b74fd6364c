// What git's commands do to the files of the work tree. Moving between commits counts as no edit.
import { setOf } from "../syntax/programs.ts";
import type { GitCommand } from "./git.ts";
import { readOptions } from "./options.ts";
import { HERE, mentions, orHere, reads, type Use, writes } from "./reach.ts";
import type { Arg } from "./words.ts";

const NAMES_ONLY = setOf(`
  add branch check-ignore clone commit config fetch init ls-files ls-tree merge pull push rebase remote
  rev-parse status switch tag worktree
`);

const SUMMARIES = ["--stat", "--shortstat", "--numstat", "--name-only", "--name-status", "--quiet", "-s"];

/** `HEAD:a` names the file a. */
const inCommit = (arg: Arg): Arg => ({ ...arg, text: arg.text.replace(/^[^:]*:/, "") });

export function gitUses({ verb, args }: GitCommand): Use[] {
  const options = readOptions(args, "-m -e -n -b -B --source --output");
  const { operands, has } = options;
  const dashes = args.findIndex(({ text }) => text === "--");
  const paths = dashes < 0 ? operands : args.slice(dashes + 1);
  const output = writes(options.valuesOf("--output"));
  const recursive = readOptions(args);
  switch (verb) {
    case "diff":
    case "log":
    case "show": {
      const blobs = operands.filter(({ text }) => /^[^:]*:./.test(text)).map(inCommit);
      const isPatch = has("-p", "--patch", "-u") || (verb !== "log" && !has(...SUMMARIES));
      if (!isPatch || blobs.length) return [output, reads(blobs)];
      const isOfCommits = verb !== "diff" || operands.length > paths.length;
      const named = dashes < 0 ? operands.filter(({ text }) => !/^(HEAD|@)|\.\.|[~^]/.test(text)) : paths;
      // A bare word may be a branch, and then the whole tree is shown.
      const isPath = dashes >= 0 || named.every(({ text }) => /\.\w+$|\/$/.test(text));
      const among = isOfCommits || !isPath || named.length < operands.length ? "tracked" : "changed";
      return [output, reads(isPath ? orHere(named) : [HERE, ...named], { among })];
    }
    case "grep": {
      const among = has("--no-index") ? "all" : has("--untracked") ? "unignored" : "tracked";
      const after = dashes < 0 ? recursive.operands.slice(1) : paths;
      return [reads(orHere(after), { among })];
    }
    case "blame":
    case "cat-file":
      return [reads(operands.map(inCommit))];
    case "rm":
      return has("--cached") ? [] : [writes(operands, { among: "tracked" })];
    case "mv":
      return [writes(operands, { among: "all" }), reads(operands.slice(0, -1), { unsure: true })];
    case "restore":
      if (has("--staged", "-S") && !has("--worktree", "-W")) return [];
      return [writes(operands, { among: has("--source", "-s") ? "tracked" : "changed" })];
    case "checkout": {
      if (has("-f", "--force") && dashes < 0) return [writes([HERE], { among: "changed" })];
      const isFromCommit = operands.length > (dashes < 0 ? 1 : paths.length);
      return [writes(paths, { among: isFromCommit ? "tracked" : "changed", unsure: dashes < 0 })];
    }
    case "reset":
      return has("--hard") ? [writes([HERE], { among: "changed" })] : [];
    case "clean": {
      const among = recursive.has("-x", "-X") ? "untracked-or-ignored" : "untracked";
      return recursive.has("-n", "--dry-run") ? [] : [writes(orHere(operands), { among })];
    }
    case "stash": {
      const [action = { text: "push" }, ...named] = dashes === 0 ? [undefined, ...paths] : operands;
      if (!/^(push|save)$/.test(action.text)) return [];
      const where = orHere(action.text === "push" ? named.flatMap((arg) => arg ?? []) : []);
      const others = has("-a", "--all")
        ? "untracked-or-ignored"
        : has("-u", "--include-untracked") && "untracked";
      return [writes(where, { among: "changed" }), ...(others ? [writes(where, { among: others })] : [])];
    }
    default:
      return NAMES_ONLY.has(verb) ? [] : mentions(args);
  }
}
