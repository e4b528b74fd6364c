import { basename } from "node:path";
import { folded } from "../../../../shared/platform/folded.ts";

export const setOf = (names: string): Set<string> => new Set(names.trim().split(/\s+/));

/** Their arguments are a command or a script, so allowing one would allow anything. */
const WRAPPERS = setOf(`
  sh bash zsh dash ksh csh tcsh fish busybox eval exec command builtin trap coproc repeat noglob nocorrect -
  env sudo doas su xargs parallel nohup nice time timeout gtimeout watch caffeinate stdbuf setsid flock
  chroot arch script sandbox-exec ssh
`);

/** They change what the commands after them mean, or evaluate their arguments. */
const SHELL_CHANGERS = setOf(`
  cd chdir pushd popd source . export declare typeset local readonly integer float set unset setopt unsetopt
  shopt emulate alias unalias hash enable disable autoload functions zmodload read mapfile readarray getopts
  let print printf wait jobs fc r umask
`);

/** Their first operand says what they do, and the rest are only its arguments. */
const WITH_SUBCOMMANDS = setOf(`
  git gh npm pnpm yarn bun deno cargo go pip uv poetry gem bundle brew apt apt-get docker podman kubectl helm
  terraform tofu pulumi aws gcloud az fly heroku vercel wrangler prisma systemctl launchctl
`);

export const hasSubcommands = (program: string): boolean => WITH_SUBCOMMANDS.has(program);

/** Without its folder, its letter case, or a version as in `vercel@latest` and `python3.12`. */
export const programOf = (word: string): string =>
  folded(basename(word)).replace(/(?<=.)@.*|(?<=^(python|pip))[\d.]+$/, "");

export function isWrapper([program = "", ...args]: string[]): boolean {
  const name = programOf(program);
  return WRAPPERS.has(name) || (/^g?find$/.test(name) && args.some((word) => /^-(exec|ok)/.test(word)));
}

/** Why a command is never allowed, whatever the rules say. */
export function doubtAbout(words: string[]): string | undefined {
  const [program = ""] = words;
  if (isWrapper(words)) return `${program} runs another command.`;
  return SHELL_CHANGERS.has(program) ? `${program} can change what the shell does next.` : undefined;
}
