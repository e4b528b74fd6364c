// Which files a command reads and writes.
import { basename, join } from "node:path";
import { setOf } from "../syntax/programs.ts";
import { readGit } from "./git.ts";
import { gitUses } from "./git-uses.ts";
import { isOption, readOptions } from "./options.ts";
import {
  type Extent,
  HERE,
  mentions,
  orHere,
  type Reach,
  reads,
  type Touch,
  type Use,
  writes,
} from "./reach.ts";
import { type Arg, INLINE_CODE, type Invocation, textsOf, withoutBraces } from "./words.ts";
import { onlyWraps } from "./wrappers.ts";

/** They may be given a file's name, and never open it. */
const NAMES_ONLY = setOf(`
  echo printf ls tree stat file du df test [ cd pushd pwd which type man help basename dirname realpath readlink
  mkdir rmdir true false sleep export unset read wc date tr
`);
const READERS = setOf(`
  < cat bat head tail less more nl tac od xxd hexdump strings base64 cut paste cmp comm column rev fold source .
`);
const WRITERS = setOf("> tee touch truncate shred unlink");

const GREP_VALUED = "-e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir";
const RG_VALUED = `${GREP_VALUED} -g --glob --iglob -t --type -T --type-not -r --replace`;

const namesIn = (args: Arg[]): string[] =>
  textsOf(args)
    .flatMap(withoutBraces)
    .map((text) => basename(text));

function grep(args: Arg[]): Use[] {
  const { operands, has, valuesOf } = readOptions(args, GREP_VALUED);
  const files = operands.slice(has("-e", "-f", "--regexp", "--file") ? 0 : 1);
  const patterns = reads(valuesOf("-f", "--file"));
  if (!has("-r", "-R", "--recursive", "--dereference-recursive", "-d")) return [patterns, reads(files)];
  const only = namesIn(valuesOf("--include"));
  const except = namesIn(valuesOf("--exclude", "--exclude-dir"));
  return [patterns, reads(orHere(files), { among: "all", only, except })];
}

function ripgrep(args: Arg[]): Use[] {
  const { names, operands, has, valuesOf } = readOptions(args, RG_VALUED);
  if (has("--files")) return [];
  const globs = valuesOf("-g", "--glob", "--iglob");
  const only = namesIn(globs.filter(({ text }) => !text.startsWith("!")));
  const skipped = globs.flatMap(({ text }) => (/^![^/]+$/.test(text) ? text.slice(1) : []));
  const unrestricted = names.filter((name) => name === "-u").length;
  // A file that a glob names is searched even if it is hidden or ignored.
  const seesHidden = only.length > 0 || unrestricted > 1 || has("--hidden", "-.");
  const seesIgnored = only.length > 0 || unrestricted > 0 || names.some((name) => /^--no-ignore/.test(name));
  const extent: Extent = {
    among: seesIgnored ? "all" : "unignored",
    only,
    except: seesHidden ? skipped : [...skipped, ".*"],
  };
  return [reads(orHere(operands.slice(has("-e", "-f", "--regexp") ? 0 : 1)), extent)];
}

/** For sed, awk and jq, whose first operand is a program unless an option gives one. */
function filter(args: Arg[], valued: string): Use[] {
  const { operands, has } = readOptions(args, valued);
  // The sed of macOS takes `-i ''`.
  const files = operands.filter(({ text }) => text).slice(has("-e", "-f", "--expression") ? 0 : 1);
  return has("-i", "--in-place") ? [writes(files)] : [reads(files)];
}

function copy(args: Arg[], moves: boolean): Use[] {
  const { operands, has, valuesOf } = readOptions(args, "-t --target-directory --exclude");
  const [to = operands.pop() ?? HERE] = valuesOf("-t", "--target-directory");
  const deep: Extent = moves || has("-r", "-R", "-a", "--recursive", "--archive") ? { among: "all" } : {};
  const except = namesIn(valuesOf("--exclude"));
  const intoFolder = operands.map(({ text }) => ({
    text: join(to.text, text.endsWith("/") ? "" : basename(text)),
  }));
  return [
    reads(operands, { ...deep, except, unsure: moves }),
    writes(moves ? operands : [], deep),
    writes([to]),
    writes(intoFolder, { ...deep, except }),
  ];
}

function archive(args: Arg[]): Use[] {
  const { operands, has, valuesOf } = readOptions(args, "-C --exclude");
  const [folder = HERE] = valuesOf("-C");
  if (has("-x", "--extract") || /^[a-z]*x[a-z]*$/.test(args[0]?.text ?? ""))
    return [writes([folder], { among: "all", unsure: true })];
  const packed = operands.map((arg) => (folder === HERE ? arg : { text: join(folder.text, arg.text) }));
  return [reads(packed, { among: "all", except: namesIn(valuesOf("--exclude")), unsure: true })];
}

/** Where `find` looks, and the names that it keeps to when its expression is simple enough to tell. */
function found(args: Arg[]): Use {
  const start = args.findIndex(({ text }) => !/^-[HLP]$/.test(text));
  const end = args.findIndex((arg, at) => at >= start && (isOption(arg) || /^[(!]$/.test(arg.text)));
  const words = textsOf(args);
  const isName = (at: number): boolean => /^-i?name$/.test(words[at] ?? "");
  const isSimple = words.every((word, at) =>
    /^(!|-not)$/.test(word)
      ? !isName(at + 1) && words[at + 1] !== "("
      : word !== "-o" || (isName(at + 1) && isName(at - 2)),
  );
  const only = isSimple ? words.filter((_, at) => isName(at - 1)) : [];
  return reads(orHere(args.slice(start, end < 0 ? undefined : end)), { among: "all", only });
}

const SPECIAL = new Map<string, (args: Arg[]) => Use[]>(
  Object.entries({
    grep,
    egrep: grep,
    fgrep: grep,
    rg: ripgrep,
    ag: ripgrep,
    sed: (args) => filter(args, "-e -f --expression"),
    awk: (args) => filter(args, "-F -v -f"),
    jq: (args) => filter(args, "-f"),
    sort: (args) => [reads(readOptions(args, "-o").operands), writes(readOptions(args, "-o").valuesOf("-o"))],
    diff: (args) => [reads(readOptions(args).operands, { among: "all" })],
    rm: (args) => [writes(readOptions(args).operands, { among: "all" })],
    chmod: (args) => [
      writes(readOptions(args).operands, readOptions(args).has("-R") ? { among: "all" } : {}),
    ],
    cp: (args) => copy(args, false),
    rsync: (args) => copy(args, false),
    mv: (args) => copy(args, true),
    tar: archive,
    zip: (args) => [reads(readOptions(args).operands, { among: "all", unsure: true })],
    find: (args) => (textsOf(args).includes("-delete") ? [{ ...found(args), access: "write" }] : []),
  } satisfies Record<string, (args: Arg[]) => Use[]>),
);

/** It is known to run none of its arguments, and to have no verbs. */
export function isFileProgram(program: string): boolean {
  return [NAMES_ONLY, READERS, WRITERS, SPECIAL].some((known) => known.has(program));
}

function usesOf(invocation: Invocation): Use[] {
  const { program, args } = invocation;
  if (NAMES_ONLY.has(program) || onlyWraps(invocation)) return [];
  if (READERS.has(program)) return [reads(readOptions(args).operands)];
  if (WRITERS.has(program)) return [writes(readOptions(args).operands)];
  // Code has thousands of words, and each would cost a look at the disk.
  if (program === INLINE_CODE) return mentions(args.filter(({ text }) => /[./]/.test(text)));
  if (program === "git") {
    const git = readGit(invocation);
    return gitUses(git).map((use) => ({ ...use, cwd: git.cwd }));
  }
  const special = SPECIAL.get(program)?.(args);
  if (special) return special;
  if (/^(trash|rimraf)$/.test(program)) return [writes(readOptions(args).operands, { among: "all" })];
  const { operands, has } = readOptions(args);
  const rewrites = has("--write", "--fix") ? [writes(operands, { among: "unignored", unsure: true })] : [];
  return [...mentions(args), ...rewrites];
}

/** The files whose names a command prints, for `xargs` or `$(…)` to hand on. */
function listedBy(lister: Invocation): Use[] | undefined {
  const { program, args } = lister;
  const { operands, has } = readOptions(args);
  if (program === "find") return [found(args)];
  if (program === "echo") return [reads(operands)];
  if (/^([ef]?grep|rg)$/.test(program) && has("-l")) return usesOf(lister);
  if (program !== "git" || has("-o", "--others")) return undefined;
  const { verb, cwd } = readGit(lister);
  return /^(ls-files|diff|grep)$/.test(verb) ? [reads([HERE], { among: "tracked", cwd })] : undefined;
}

function reachesOf({ args, among, only, except, cwd: own }: Use, outer: string): Reach[] {
  const cwd = own ?? outer;
  return args.flatMap(({ text, unknown, from }) => {
    const listed = from && listedBy(from)?.flatMap((use) => reachesOf(use, from.cwd));
    if (listed) return listed.map((reach) => ({ ...reach, among: reach.among ?? among }));
    return text && !text.startsWith("/dev/") ? { path: text, cwd, dotted: unknown, among, only, except } : [];
  });
}

export function touchesOf(invocation: Invocation): Touch[] {
  return usesOf(invocation).flatMap((use) =>
    reachesOf(use, invocation.cwd).map((reach) => ({ ...reach, access: use.access, sure: !use.unsure })),
  );
}
