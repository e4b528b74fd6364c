import { homedir } from "node:os";
import { resolve } from "node:path";
import {
  type Command,
  type For,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirect,
  type SyntaxNode,
} from "unbash";
import {
  MAX_COMMAND_CHARACTERS,
  MAX_COMMAND_WORDS,
  MAX_SCRIPT_DEPTH,
} from "../../../../shared/inbox/rules/limits.ts";
import { kindOf } from "../syntax/paths.ts";
import { programOf } from "../syntax/programs.ts";
import { readOptions } from "./options.ts";
import { type Arg, expand, INLINE_CODE, type Invocation, type Scope, textsOf, wordsInCode } from "./words.ts";
import { type Input, innerOf, scriptFile } from "./wrappers.ts";

export interface Walk {
  /** Every program that the line may start. A redirection is one too, named `<` or `>`. */
  invocations: Invocation[];
  /** Set when the line may do anything at all, with the reason. */
  unreadable?: string;
}

interface Shell extends Scope {
  depth: number;
  script?: string;
  /** The first command of the pipeline that is being read. */
  pipedFrom?: Invocation;
}

/** They take a program in another language, as an argument or on their input. */
const INTERPRETERS = /^(python|node|deno|bun|tsx|ruby|perl|php|osascript|[gm]?awk|sqlite3|psql|mysql|pwsh)$/;

/** Follows a command line as the shell would, into wrappers and scripts. Call it inside `withLookups`. */
export function walk(line: string, cwd: string, top: string): Walk {
  const found: Walk = { invocations: [] };
  const firsts = new Map<SyntaxNode | undefined, Invocation | undefined>();
  const written = new Map<string, string>();
  let room = MAX_COMMAND_WORDS;

  /**
   * Marks the line as unreadable, unless the cause is in a script file: nearly all of those have such a part.
   */
  function giveUp({ script }: Shell, why: string): void {
    if (!script) found.unreadable ??= why;
  }

  function readScript(source: string, shell: Shell): void {
    if (source.length > MAX_COMMAND_CHARACTERS) giveUp(shell, "It is too long to read.");
    else visit(parse(source), shell);
  }

  /** Returns the command that it ran, which for a command line is the outermost. */
  function run([name, ...args]: Arg[], shell: Shell, input: Input): Invocation | undefined {
    if (!name) return undefined;
    if (!shell.script) room -= args.length + 1;
    if (room < 0) return void giveUp(shell, "It has too many words to read.");
    const { cwd, script } = shell;
    const invocation = { program: programOf(name.text), args, cwd, script };
    found.invocations.push(invocation);
    if (name.text === "**" && !args.length) giveUp(shell, "What it runs is not known beforehand.");
    if (INTERPRETERS.test(invocation.program)) {
      const code = [...textsOf(args).filter((text) => /[\s(]/.test(text)), input.text ?? ""].join("\n");
      const words = wordsInCode(code);
      if (words.length) found.invocations.push({ program: INLINE_CODE, args: words, cwd, script });
    }
    const ownFile =
      name.text.includes("/") && !/\/s?\.?bin\//.test(name.text) ? scriptFile(name, cwd, input) : [];
    for (const inner of [...ownFile, ...innerOf(invocation, input)]) {
      if (inner.type === "unreadable") giveUp(shell, "What it runs is not known beforehand.");
      else if (inner.type === "command") run(inner.args, { ...shell, cwd: inner.cwd ?? cwd }, input);
      else {
        const isNew = !inner.name || !found.invocations.some((one) => one.script === inner.name);
        if (isNew)
          readScript(inner.source, { ...shell, cwd: inner.cwd ?? cwd, script: script ?? inner.name });
      }
    }
    return invocation;
  }

  /** `guarded`: joined by `&&` or `||`, so that what follows does not go on after a failure. */
  function changeFolder(args: Arg[], shell: Shell, guarded: boolean): void {
    const [to = { text: homedir() }] = readOptions(args).operands;
    const folder = to.unknown || to.text === "-" ? `${top}/**` : resolve(shell.cwd, to.text);
    if (guarded || folder.includes("*") || kindOf(folder) === "folder") shell.cwd = folder;
  }

  /** A line may write a script and then run it. */
  function noteWritten(
    { program, args }: Invocation,
    node: Command,
    fed: string | undefined,
    shell: Shell,
  ): void {
    const { operands } = readOptions(args);
    const printed = /^(echo|printf)$/.test(program)
      ? textsOf(operands).join("\n").replaceAll("\\n", "\n")
      : fed;
    if (printed === undefined) return;
    const files = node.redirects.flatMap((one) =>
      one.type === "Redirect" && one.operator.startsWith(">") && one.target ? expand(one.target, shell) : [],
    );
    for (const { text } of program === "tee" ? [...files, ...operands] : files) {
      const path = resolve(shell.cwd, text);
      written.set(path, `${written.get(path) ?? ""}${printed}\n`);
    }
  }

  function visitCommand(node: Command, shell: Shell, guarded: boolean): void {
    const args: Arg[] = [];
    for (const part of [...node.prefix, node.name ?? [], node.args].flat()) {
      if (part.type === "Word") args.push(...expand(part, shell));
      if (part.type !== "Assignment") continue;
      const words = part.value.type === "Word" ? [part.value] : part.value.elements;
      const values = words.flatMap((word) => expand(word, shell));
      shell.variables.set(part.name, values);
    }
    const fed = node.redirects.find(({ type }) => type !== "Redirect");
    const text = fed?.type === "HereDoc" ? fed.body.text : fed?.target?.value;
    const invocation = run(args, shell, { text, from: shell.pipedFrom, written });
    if (invocation) noteWritten(invocation, node, text, shell);
    if (invocation?.program === "read") {
      for (const name of textsOf(invocation.args))
        shell.variables.set(name, [{ text: "**", unknown: true, from: shell.pipedFrom }]);
    }
    if (/^(cd|pushd)$/.test(invocation?.program ?? "")) changeFolder(args.slice(1), shell, guarded);
    if (invocation?.program === "popd") shell.cwd = cwd;
  }

  function visitRedirect({ operator, target }: Redirect, { script, ...shell }: Shell): void {
    const args = target ? expand(target, shell) : [];
    if (operator.endsWith("&") && /^[\d-]$/.test(args[0]?.text ?? "")) return;
    const programs = operator === "<>" ? ["<", ">"] : [operator.startsWith("<") ? "<" : ">"];
    for (const program of programs) found.invocations.push({ program, args, cwd: shell.cwd, script });
  }

  /** The first command since `before` of them had been found. */
  const firstSince = (before: number): Invocation | undefined =>
    found.invocations.slice(before).find(({ program }) => !/^[<>]$/.test(program));

  function visitScript(node: ParsedScript, outer: Shell): void {
    const shell = { ...outer, depth: outer.depth + 1 };
    const before = found.invocations.length;
    if (node.errors?.length) giveUp(shell, "It is not valid shell.");
    if (outer.depth > MAX_SCRIPT_DEPTH) giveUp(shell, "It is nested too deeply to read.");
    else forEachChild(node, (child) => visit(child, shell));
    firsts.set(node, firstSince(before));
  }

  function visitLoop({ name, wordlist = [], body }: For, shell: Shell): void {
    for (const word of wordlist) visit(word, shell);
    const values = wordlist.flatMap((word) => expand(word, shell));
    if (values.length) shell.variables.set(name.value, values);
    visit(body, shell);
  }

  function visit(node: SyntaxNode, shell: Shell, guarded = false): void {
    if (node.type === "Script") visitScript(node, shell);
    else if (node.type === "For") visitLoop(node, shell);
    else if (node.type === "Pipeline" && node.commands.length > 1) {
      const before = found.invocations.length;
      for (const command of node.commands) visit(command, { ...shell, pipedFrom: firstSince(before) });
    } else {
      // Substitutions and redirections come before their command.
      const inner = node.type === "Subshell" ? { ...shell } : shell;
      forEachChild(node, (child) => visit(child, inner, node.type === "AndOr"));
      if (node.type === "Redirect") visitRedirect(node, shell);
      if (node.type === "Command") visitCommand(node, shell, guarded);
    }
  }

  const shell: Shell = { cwd, variables: new Map(), firstOf: (script) => firsts.get(script), depth: 0 };
  try {
    readScript(line, shell);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    giveUp(shell, "It is nested too deeply to read.");
  }
  return found;
}
