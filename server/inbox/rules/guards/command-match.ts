import { locate, possiblyAt } from "../syntax/paths.ts";
import { hasSubcommands, programOf, setOf } from "../syntax/programs.ts";
import { textFits } from "../syntax/wildcards.ts";
import { branchOf, type GitCommand, readGit, readPush } from "./git.ts";
import { isOption, readOptions } from "./options.ts";
import { optionNames, usualOption, usualVerb } from "./spellings.ts";
import { isFileProgram } from "./touches.ts";
import { type Arg, type Invocation, textsOf } from "./words.ts";
import { PACKAGE_MANAGERS } from "./wrappers.ts";

/** How well a command matches a pattern: as well as its worst part does. */
export const [NO, MAYBE, YES] = [0, 1, 2];

export interface Context {
  /** Where a pattern's paths may start. */
  bases: string[];
  mayHaveSwitched: boolean;
}

interface Reading {
  args: Arg[];
  cwd: string;
  git?: GitCommand;
}

/** Their long options have one dash, so `-delete` is not five letters. */
const UNBUNDLED = setOf("find terraform tofu go java xcodebuild openssl");
/** Their verbs come in two steps, as in `gh pr merge`. */
const TWO_VERBS = /^((gh|aws|gcloud|az|docker) .*|npm run|git (stash|remote|worktree|submodule))$/;
const TEXT_OPTIONS = "--message --title --body";

/** One name for programs that do the same job, such as npm, pnpm and yarn. */
const canonical = (program: string): string =>
  PACKAGE_MANAGERS.has(program) ? "npm" : program.replace(/^docker-compose$/, "docker");

/** With the verb first for git, and in the one form that npm and docker have several of. */
function read(invocation: Invocation): Reading {
  const { program, args, cwd } = invocation;
  if (program === "git") {
    const git = readGit(invocation);
    const verb = git.verb ? [{ text: git.verb, splits: git.verb === "**" }] : [];
    return { args: [...verb, ...git.args], cwd: git.cwd, git };
  }
  if (program === "docker-compose") return { args: [{ text: "compose" }, ...args], cwd };
  const [first = "", second = ""] = textsOf(args);
  const isLongForm =
    (program === "docker" && first === "container" && second !== "prune") ||
    (program === "docker" && first === "image" && second === "push") ||
    (canonical(program) === "npm" && first === "run" && /^(test|start)$/.test(second));
  return { args: isLongForm ? args.slice(1) : args, cwd };
}

/** The places where the next verb may stand: an operand after an option may be that option's value. */
function verbPlaces(args: Arg[]): number[] {
  const places: number[] = [];
  for (const [at, arg] of args.entries()) {
    if (isOption(arg) || arg.text.startsWith("+")) continue;
    places.push(at);
    if (!/^-[^=]+$/.test(args[at - 1]?.text ?? "")) break;
  }
  return places;
}

function wordLikeness(wanted: string, text: string): number {
  if (textFits(wanted.normalize(), text.normalize())) return YES;
  return text.includes("*") && textFits(text, wanted) ? MAYBE : NO;
}

function optionsLikeness(command: string, wanted: Arg[], args: Arg[]): number {
  const valued = command.startsWith("git ") ? `${TEXT_OPTIONS} ${command === "git commit" ? "-m" : ""}` : "";
  const namesIn = (words: Arg[]): string[] =>
    UNBUNDLED.has(command.split(" ")[0] ?? "")
      ? textsOf(words.filter(isOption)).map((text) => text.replace(/^--/, "-"))
      : readOptions(words, valued).names.flatMap((name) => usualOption(command, name));
  const given = namesIn(args);
  function likeness(name: string): number {
    if (given.some((one) => textFits(name, one))) return YES;
    const names = optionNames(command, name);
    const isClose = (one: string): boolean =>
      (names ?? [name]).some((long) => long.startsWith("--") && one.startsWith(`${long}-`)) ||
      (one.length > 3 && name.startsWith(one)) ||
      (command === "git push" && /^(-[fd] --mirror|-d --prune)$/.test(`${name} ${one}`)) ||
      // With no table to go by, -f may be --force.
      (!names && [`${name} ${one}`, `${one} ${name}`].some((pair) => /^-(\w) --\1/i.test(pair)));
    return given.some(isClose) || args.some(({ splits }) => splits) ? MAYBE : NO;
  }
  return Math.min(YES, ...namesIn(wanted).map(likeness));
}

/** The words that are not options, and the values in `--name=value`. */
const valuesIn = (args: Arg[]): string[] =>
  textsOf(args).flatMap((text) => (/^-./.test(text) ? (/^--[^=]+=(.*)/s.exec(text)?.[1] ?? []) : text));

function operandLikeness(wanted: string, { args, cwd }: Reading, { bases }: Context): number {
  if (wanted === "*") return YES;
  const values = valuesIn(args);
  const byText = Math.max(NO, ...values.map((text) => wordLikeness(wanted, text)));
  if (byText === YES || values.map((text) => locate(text, cwd)).some(possiblyAt(wanted, ...bases)))
    return YES;
  const isJoined = (text: string): boolean => /^-\w/.test(text) && text.endsWith(wanted);
  return textsOf(args).some(isJoined) || values.some((text) => text.startsWith(`${wanted}@`))
    ? MAYBE
    : byText;
}

function pushLikeness(wanted: Arg[], git: GitCommand, context: Context): number {
  const { remote, branches, implied } = readPush(git, context.mayHaveSwitched);
  const words = valuesIn(wanted);
  const written = valuesIn(git.args)[0] ?? "";
  const onBranch = (word: string): number =>
    Math.max(NO, ...branches.map((branch) => wordLikeness(branchOf(word), branch)));
  const onRemote = (word: string): number =>
    Math.max(wordLikeness(word, remote), wordLikeness(word, written));
  // A pattern's lone word may be a remote or a branch. If the push names no remote, only `origin` counts as
  // one.
  const parts = words.map((word, at) => {
    if (word === "*") return YES;
    if (words.length > 1) return at ? onBranch(word) : onRemote(word);
    return Math.max(onBranch(word), remote === "**" && word !== "origin" ? NO : onRemote(word));
  });
  const args = [...implied.map((text) => ({ text })), ...git.args];
  return Math.min(optionsLikeness("git push", wanted, args), ...parts);
}

/** Takes the pattern's verbs off both, one at a time, and then compares what is left in any order. */
function argsLikeness(command: string, wanted: Arg[], reading: Reading, context: Context): number {
  const { args, git } = reading;
  if (command === "git push" && git?.verb === "push") return pushLikeness(wanted, git, context);
  const verb = wanted[0]?.text ?? "";
  const isVerb = /^\w[\w:*-]*$/.test(verb) && !isFileProgram(command);
  const anywhere = (): number => {
    const options = optionsLikeness(command, wanted, args);
    return (
      options && Math.min(options, ...valuesIn(wanted).map((one) => operandLikeness(one, reading, context)))
    );
  };
  if (!isVerb || (command.includes(" ") && !TWO_VERBS.test(command)) || command.split(" ").length > 2)
    return anywhere();
  const usual = usualVerb(command, verb);
  const inPlace = verbPlaces(args).map((at) => {
    const likeness = wordLikeness(usual, usualVerb(command, args[at]?.text ?? ""));
    const rest = { ...reading, args: args[at]?.splits ? args : args.toSpliced(at, 1) };
    return (
      likeness && Math.min(likeness, argsLikeness(`${command} ${usual}`, wanted.slice(1), rest, context))
    );
  });
  // For an unknown program, and for docker, the verb may be any operand. That is only a possible match.
  const mayStandLater = !hasSubcommands(command.split(" ")[0] ?? "") || command.startsWith("docker ");
  return Math.max(NO, ...inPlace, mayStandLater ? Math.min(MAYBE, anywhere()) : NO);
}

function directLikeness([name = "", ...words]: string[], invocation: Invocation, context: Context): number {
  const [wanted, { program }] = [programOf(name), invocation];
  const isAlike = canonical(wanted) === canonical(program) || (program === "**" && words.length > 0);
  const ofProgram = textFits(wanted, program) ? YES : isAlike ? MAYBE : NO;
  if (!ofProgram) return NO;
  const pattern = read({ program: wanted, args: words.map((text) => ({ text })), cwd: invocation.cwd });
  const reading = read(program === "**" ? { ...invocation, program: wanted } : invocation);
  // pnpm, yarn and bun run a script by its name alone.
  const isBare = canonical(program) === "npm" && program !== "npm" && pattern.args[0]?.text === "run";
  const ways = isBare ? [pattern.args, pattern.args.slice(1)] : [pattern.args];
  return Math.min(
    ofProgram,
    Math.max(...ways.map((args) => argsLikeness(canonical(wanted), args, reading, context))),
  );
}

/** A program that is not known may run its arguments, as `docker exec` does. */
function mayRunArguments({ program, args }: Invocation): boolean {
  if (!hasSubcommands(program)) return !isFileProgram(program);
  return canonical(program) === "npm" || textsOf(args).some((text) => text === "exec" || text === "run");
}

/** How well one command matches the pattern of a deny or an ask. */
export function commandLikeness(pattern: string[], invocation: Invocation, context: Context): number {
  const direct = directLikeness(pattern, invocation, context);
  if (direct || !mayRunArguments(invocation)) return direct;
  const wanted = programOf(pattern[0] ?? "");
  const words = invocation.args.flatMap((arg, at, all) =>
    all[at - 1]?.text.match(/^-\w*c$/) ? arg.text.split(/[\s;&|]+/).map((text) => ({ text })) : arg,
  );
  const isInside = words.some(
    ({ text }, at) =>
      programOf(text) === wanted &&
      !(at === 0 && hasSubcommands(invocation.program) && !pattern[1]) &&
      directLikeness(pattern, { ...invocation, program: wanted, args: words.slice(at + 1) }, context),
  );
  return isInside ? MAYBE : NO;
}
