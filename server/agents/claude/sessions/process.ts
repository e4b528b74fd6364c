import { basename } from "node:path";
import type { Process } from "../../../platform/processes.ts";

/** `ps` joins a command's words with spaces. Only a full path is taken to hold any. */
const firstWord = (command: string): string =>
  command.split(command.startsWith("/") ? / (?=[-/.])/ : " ")[0] ?? "";

/** Claude Code itself, and not a program that was only given its path, such as the shell of a wrapper script. */
export function isClaudeProcess({ command }: Pick<Process, "command">): boolean {
  const program = firstWord(command);
  const isScript = /^(node|bun)$/.test(basename(program));
  const path = isScript ? firstWord(command.slice(program.length).replace(/^( -\S+)* /, "")) : program;
  return (
    /^claude(\.exe)?( |$)/.test(basename(path)) || /\/claude\/versions\/|\/claude-code\/cli\.js/.test(path)
  );
}
