// Programs that start other programs, and what each is told to start.
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { MAX_COMMAND_CHARACTERS } from "../../../../shared/inbox/rules/limits.ts";
import { parseJson } from "../../../platform/json.ts";
import { textOf } from "../syntax/paths.ts";
import { isWrapper, setOf } from "../syntax/programs.ts";
import { readGit } from "./git.ts";
import { fromFirstOperand, readOptions } from "./options.ts";
import { type Arg, type Invocation, textsOf } from "./words.ts";

export type Inner =
  | { type: "command"; args: Arg[]; cwd?: string }
  /** `name` is set for a script that is not on the command line itself. */
  | { type: "script"; source: string; name?: string; cwd?: string }
  | { type: "unreadable" };

export interface Input {
  /** The text of a here-document. */
  text: string | undefined;
  /** The first command of the pipeline that feeds it. */
  from: Invocation | undefined;
  /** What earlier commands of the line put in files, by path. The disk does not have it yet. */
  written: Map<string, string>;
}

const SHELLS = setOf("sh bash zsh dash ksh csh tcsh fish su source .");
export const PACKAGE_MANAGERS = setOf("npm pnpm yarn bun");
const RUNS_WITH_VERB = /^((npm|pnpm|yarn|bundle) (exec|dlx|x)|(uv|poetry|pipenv) run|python -m)$/;

const VALUED = new Map(
  Object.entries({
    sudo: "-u -g -D",
    env: "-u -C",
    xargs: "-I -n -P -L -d -s",
    timeout: "-s -k",
    nice: "-n",
    watch: "-n",
    ssh: "-i -p -o -l -F -J",
    npx: "-p --package",
  }),
);

const Package = z.object({ scripts: z.record(z.string(), z.string()) });

/** The scripts that `npm run name` and its like would run, from the nearest package.json. */
function packageScripts({ program, args, cwd }: Invocation): Inner[] {
  const options = readOptions(args, "--prefix -C --cwd --dir -w --workspace --filter");
  const words = textsOf(options.operands);
  const [name, ...more] = /^run(-script)?$/.test(words[0] ?? "") ? words.slice(1) : words;
  let folder = resolve(cwd, options.valuesOf("--prefix", "-C", "--cwd", "--dir", "-w")[0]?.text ?? "");
  for (; name && folder !== "/"; folder = dirname(folder)) {
    const text = textOf(join(folder, "package.json"), MAX_COMMAND_CHARACTERS);
    if (text === undefined) continue;
    const scripts = Object.entries(parseJson(text, Package)?.scripts ?? {});
    return scripts
      .filter(([key]) => [`pre${name}`, name, `post${name}`].includes(key))
      .map(([key, source]) => ({
        type: "script",
        source: key === name ? [source, ...more].join(" ") : source,
        name: `${program} run ${key}`,
        cwd: folder,
      }));
  }
  return [];
}

/** A file that is run by its path must name a shell in its first line, or nothing. */
export function scriptFile({ text: name }: Arg, cwd: string, { written }: Input): Inner[] {
  const path = resolve(cwd, name);
  // Both count, since the line may only add to the file.
  const source = [textOf(path, MAX_COMMAND_CHARACTERS), written.get(path)]
    .filter((text) => text && !text.includes("\0") && /^(?!#!)|^#!.*\b(ba|z|da|k)?sh\b/.test(text))
    .join("\n");
  return source ? [{ type: "script", source, name }] : [];
}

function commandText(args: Arg[]): Inner[] {
  const script: Inner = { type: "script", source: textsOf(args).join(" ") };
  return args[0]?.text === "**" ? [{ type: "unreadable" }] : [script];
}

function shellInput({ args, cwd }: Invocation, input: Input): Inner[] {
  const options = readOptions(args, "-o");
  const [first] = options.operands;
  if (options.has("-c")) return commandText(options.operands.slice(0, 1));
  if (first && !options.has("-s"))
    return first.unknown ? [{ type: "unreadable" }] : scriptFile(first, cwd, input);
  if (input.text !== undefined) return [{ type: "script", source: input.text }];
  return input.from ? [{ type: "unreadable" }] : [];
}

function findActions(find: Invocation): Inner[] {
  const { args } = find;
  return args.flatMap(({ text }, at) => {
    if (!/^-(exec|ok)/.test(text)) return [];
    const end = args.findIndex((arg, after) => after > at && /^[;+]$/.test(arg.text));
    const words = args.slice(at + 1, end < 0 ? undefined : end);
    const found: Arg = { text: "**", unknown: true, from: find };
    return { type: "command", args: words.map((arg) => (arg.text === "{}" ? found : arg)) };
  });
}

function gitActions(invocation: Invocation): Inner[] {
  const { verb, args } = readGit(invocation);
  if (verb === "rebase")
    return readOptions(args, "-x --exec")
      .valuesOf("-x", "--exec")
      .flatMap((command) => commandText([command]));
  const at = args.findIndex(({ text }) => /^(submodule foreach|bisect run)$/.test(`${verb} ${text}`));
  return at < 0 ? [] : commandText(fromFirstOperand(args.slice(at + 1), ""));
}

/** Whether all that it does is start the commands that `innerOf` finds. */
export function onlyWraps({ program }: Invocation): boolean {
  return isWrapper([program]) || program === "npx" || program === "bunx";
}

export function innerOf(invocation: Invocation, input: Input): Inner[] {
  const { program, args, cwd } = invocation;
  if (SHELLS.has(program)) return shellInput(invocation, input);
  if (program === "eval") return commandText(args);
  if (program === "git") return gitActions(invocation);
  if (/^g?find$/.test(program)) return findActions(invocation);
  if (RUNS_WITH_VERB.test(`${program} ${args[0]?.text}`))
    return [{ type: "command", args: fromFirstOperand(args.slice(1), "") }];
  if (PACKAGE_MANAGERS.has(program)) return packageScripts(invocation);
  if (!onlyWraps(invocation) || (program === "command" && /^-v$/i.test(args[0]?.text ?? ""))) return [];

  const valued = VALUED.get(program) ?? "";
  const rest = fromFirstOperand(args, valued);
  const own = readOptions(args.slice(0, args.length - rest.length), valued);
  // A host, a lock file, a time or a variable may come before the command.
  if (/^(ssh|flock|chroot)$/.test(program)) rest.shift();
  while (/^(\w+=|[\d.]+[smhd]?$)/.test(rest[0]?.text ?? "")) rest.shift();
  if (!rest.length) return input.text === undefined ? [] : [{ type: "script", source: input.text }];
  if (/\s/.test(rest[0]?.text ?? "")) return commandText(rest);
  if (program === "xargs" || program === "parallel")
    rest.push({ text: "**", unknown: true, from: input.from });
  return [{ type: "command", args: rest, cwd: resolve(cwd, own.valuesOf("-C", "-D")[0]?.text ?? "") }];
}
