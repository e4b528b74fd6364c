import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";
import {
  MAX_COMMAND_CHARACTERS,
  MAX_COMMAND_WORDS,
  MAX_RULES,
  MAX_SCRIPT_DEPTH,
} from "../../../../shared/inbox/rules/limits.ts";
import { oneLine, visibleText } from "../../../../shared/platform/visible-text.ts";
import { doubtAbout } from "./programs.ts";

export interface ShellReading {
  /** The words of every command, however deeply it is nested. */
  commands: string[][];
  /** What redirections read and write. */
  files: { tool: "Read" | "Edit"; path: string; at: number }[];
  /** Set when the line may do more than the above. Then no rule allows it. */
  doubt?: string;
}

// What bash and zsh both take as it stands: plain characters and quoted text. A tilde may follow a name, as in HEAD~1.
const LITERAL = /^(?!=)(?:[\p{L}\p{M}\p{N}_@%+=:,./-]|(?<=\w)~|'[^']*'|"(?:[^"$`\\]|\\.)*")+$/u;
// Some builtins run a substitution even when it was quoted.
const DORMANT = /\$\(|`/;
// All that may stand between commands. Anything else is syntax that is not followed, or that the parser skipped.
const JOINTS = new Set(["", ";", "&&", "||", "|"]);
const HARMLESS_REDIRECT = /^(?:[12]?>&[12]|(?:[12&]?>>?|<) *\/dev\/null)$/;
const FILE_REDIRECT = /^(?:[12&]?>>?|<)(?![&|>])/;

const notPlain = (text: string): string => `“${oneLine(text, 40)}” is not plain text.`;
const isLiteral = ({ text, value }: { text: string; value: string }): boolean =>
  LITERAL.test(text) && !DORMANT.test(value);

function doubtAboutRedirect(text: string, { target }: Redirect): string | undefined {
  // /dev/tcp is the network, and zsh reads <1-5> as a pattern.
  const isFile = target && isLiteral(target) && !/^\/dev\/|^[\d-]*$/.test(target.value);
  return isFile && FILE_REDIRECT.test(text) ? undefined : notPlain(text);
}

/** Checks that a script is plain commands, joined by pipes and lists, and that each character is accounted for. */
function doubtAboutSyntax(source: string, commands: Command[]): string | undefined {
  let position = 0;
  for (const { name, prefix, suffix, pos, end } of commands) {
    if (!JOINTS.has(source.slice(position, pos).trim())) return notPlain(source.slice(position, pos));
    if (!name || prefix.length)
      return `Something comes before the program in “${oneLine(source.slice(pos, end), 40)}”.`;
    position = pos;
    for (const part of [name, ...suffix]) {
      const text = source.slice(part.pos, part.end);
      if (!/^[ \t]*$/.test(source.slice(position, part.pos))) return notPlain(source.slice(pos, end));
      position = part.end;
      if (part.type === "Redirect") {
        const doubt = !HARMLESS_REDIRECT.test(text) && doubtAboutRedirect(text, part);
        if (doubt) return doubt;
      } else if (part.type !== "Word" || !isLiteral({ text, value: part.value })) return notPlain(text);
    }
  }
  return /^;?$/.test(source.slice(position).trim()) ? undefined : notPlain(source.slice(position));
}

/** Finds what a command line runs and writes. It is sure only of a small part of the shell's language. */
export function readShell(source: string): ShellReading {
  const reading: ShellReading = { commands: [], files: [] };
  if (source.length > MAX_COMMAND_CHARACTERS) return { ...reading, doubt: "It is too long to read." };
  const nodes: Command[] = [];
  let room = MAX_COMMAND_WORDS;

  function visit(node: SyntaxNode, depth: number): void {
    if (room < 0 || depth > MAX_SCRIPT_DEPTH) return;
    if (node.type === "Script" && node.errors?.length) reading.doubt ??= "It is not valid shell.";
    if (node.type === "Redirect") visitRedirect(node);
    if (node.type === "Command") visitCommand(node);
    forEachChild(node, (child) => visit(child, child.type === "Script" ? depth + 1 : depth));
  }

  function visitRedirect({ operator, target, pos }: Redirect): void {
    const path = target?.value;
    if (!path || path === "/dev/null" || (operator.endsWith("&") && /^[12]$/.test(path))) return;
    reading.files.push({ tool: operator === "<" ? "Read" : "Edit", path, at: pos });
    room--;
  }

  function visitCommand(node: Command): void {
    const all = [node.name ?? [], node.args].flat();
    const words = all.slice(0, room).map((word) => (word.type === "Word" ? word.value : word.text));
    room -= all.length;
    nodes.push(node);
    reading.commands.push(words);
    reading.doubt ??= doubtAbout(words);
  }

  try {
    visit(parse(source), 0);
  } catch {
    reading.doubt ??= "It is nested too deeply to read.";
  }
  if (room < 0) reading.doubt ??= "It has too many words to read.";
  if (visibleText(source) !== source) reading.doubt ??= "It holds a character that does not show.";
  reading.doubt ??= nodes.length ? doubtAboutSyntax(source, nodes) : "It has no command.";
  // A command could make a link of a file that is opened after it, or beside it in a pipeline.
  const [first, second] = nodes;
  const isPiped = first && second && source.slice(first.end, second.pos).trim() === "|";
  if (reading.files.some(({ at }) => isPiped || at >= (second?.pos ?? Infinity)))
    reading.doubt ??= "It redirects a file that another of its commands could change first.";
  return reading;
}

/** Parsed patterns, cached because every call is checked against all of them. */
const patterns = new Map<string, string[]>();

/** The words of a pattern, which is one command that may hold wildcards. */
export function readPattern(pattern: string): string[] {
  if (patterns.size > 2 * MAX_RULES) patterns.clear();
  const words = patterns.get(pattern) ?? readShell(pattern).commands[0] ?? [];
  patterns.set(pattern, words);
  return words;
}
