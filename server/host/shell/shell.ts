import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../../shared/errors.ts";
import { readTextIfExists } from "../../platform/files.ts";
import { pathSetting } from "../../platform/home.ts";
import { fillTemplate, packagePath } from "../../platform/package.ts";
import { childEnvironment, findProgram } from "../../platform/programs.ts";
import { run } from "../../platform/run.ts";
import { shellWord } from "../../platform/shell-word.ts";
import { writeUserFile } from "../../platform/user-file.ts";
import { tmuxPath } from "../../tmux/tmux.ts";
import { hasAnyLine, hasLine, withLine, withoutLine } from "./marked-line.ts";
import { SHELLS, type Shell, startFilesOf } from "./start-files.ts";

export interface ShellStatus {
  shell: Shell;
  /** `outdated`: something is there, and installing again would change it. */
  state: "missing" | "outdated" | "installed";
  /** The files that installing adds a line to. */
  files: string[];
}

// Far beyond any file that a person writes. Past it, the file is left alone.
const MAX_START_FILE_BYTES = 1024 * 1024;

const SCRIPT_NAME = "claude-in-tmux.sh";
const folderIn = (home: string): string => join(home, "shell");
const scriptIn = (home: string): string => join(folderIn(home), SCRIPT_NAME);

function scriptText(): string {
  const values = {
    cli: packagePath("dist", "cli.js"),
    tmux: findProgram("tmux") ?? "",
    socket: pathSetting("POCKETDECK_TMUX_SOCKET") ?? "",
  };
  return fillTemplate(SCRIPT_NAME, values, shellWord);
}

/**
 * The line for a start file. It leaves a function of the user's own alone, and looks for the script
 * at each call, since a shell can outlive pocketdeck.
 */
function lineFor(shell: Shell, home: string): string {
  if (shell === "fish") {
    const script = `'${scriptIn(home).replace(/['\\]/g, "\\$&")}'`;
    const body = `if test -r ${script}; /bin/sh ${script} $argv; else; command claude $argv; end`;
    return `if status is-interactive; and not functions -q claude; function claude; ${body}; end; end`;
  }
  const script = shellWord(scriptIn(home));
  // An alias named claude would break `claude()`. `eval` hides `function` from a plain sh, which reads .profile too.
  const body = `function claude { if [ -r "$_pocketdeck" ]; then /bin/sh "$_pocketdeck" "$@"; else command claude "$@"; fi; }`;
  const version = `\${${shell.toUpperCase()}_VERSION-}`;
  return `if [ -n "${version}" ] && ! typeset -f claude >/dev/null; then _pocketdeck=${script}; eval '${body}'; fi`;
}

const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

function readStartFile(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false });
  if (file && (!file.isFile() || file.size > MAX_START_FILE_BYTES))
    throw new AppError("bad_settings", `${path} is not a file of at most 1 MB, so it is left alone.`);
  return file ? readFileSync(path, "latin1") : "";
}

function countMissing(path: string): number {
  return existsSync(path) ? 0 : 1 + countMissing(dirname(path));
}

export async function shellStatus(home: string, shell: Shell): Promise<ShellStatus> {
  const { read, all } = await startFilesOf(shell);
  const isCurrent = (path: string): boolean => hasLine(readStartFile(path), asBytes(lineFor(shell, home)));
  if (read.every(isCurrent) && readTextIfExists(scriptIn(home)) === scriptText())
    return { shell, state: "installed", files: read };
  return { shell, state: all.map(readStartFile).some(hasAnyLine) ? "outdated" : "missing", files: read };
}

/** The login shell, and each other one that has a start file. Failing both, all that are installed. */
export async function shellsInUse(): Promise<Shell[]> {
  const used: Shell[] = [];
  for (const shell of SHELLS) {
    const [own = ""] = (await startFilesOf(shell)).read;
    if (shell === basename(process.env.SHELL ?? "") || existsSync(own)) used.push(shell);
  }
  return used.length ? used : SHELLS.filter((shell) => findProgram(shell));
}

/** Says whether anything changed. The data folder must exist. */
export async function installShell(home: string, shell: Shell): Promise<boolean> {
  tmuxPath();
  const { state, files } = await shellStatus(home, shell);
  mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
  // Atomically: `sh` reads a script as it goes, and a session may be running.
  writeFileAtomic.sync(scriptIn(home), scriptText());
  const line = asBytes(lineFor(shell, home));
  for (const path of files) {
    const text = readStartFile(path);
    if (!hasLine(text, line))
      writeUserFile(path, Buffer.from(withLine(text, line, countMissing(path)), "latin1"));
  }
  return state !== "installed";
}

/** The start files, of every shell, that have pocketdeck's line. */
export async function markedStartFiles(): Promise<string[]> {
  const files = (await Promise.all(SHELLS.map(startFilesOf))).flatMap(({ all }) => all);
  return files.filter((path) => hasAnyLine(readStartFile(path)));
}

function removeEmptyFolders(folder: string, count: number): void {
  if (count < 1 || readdirSync(folder).length) return;
  rmdirSync(folder);
  removeEmptyFolders(dirname(folder), count - 1);
}

/** Returns the files that it changed. */
export async function uninstallShell(home: string): Promise<string[]> {
  const files = await markedStartFiles();
  for (const path of files) {
    const { text, made } = withoutLine(readStartFile(path));
    const wasOurs = made > 0 && !text;
    writeUserFile(path, wasOurs ? null : Buffer.from(text, "latin1"));
    if (wasOurs) removeEmptyFolders(dirname(path), made - 1);
  }
  rmSync(scriptIn(home), { force: true });
  if (existsSync(folderIn(home))) removeEmptyFolders(folderIn(home), 1);
  return files;
}

/** Whether a new shell takes `claude` for something else, such as an alias of the user's. Undefined if it does not say. */
export async function isOverridden(shell: Shell): Promise<boolean | undefined> {
  const program = findProgram(shell);
  const question =
    shell === "fish" ? "functions claude; echo asked" : "typeset -f claude; alias claude; echo asked; exit 0";
  const said =
    program && (await run(program, ["-ic", question], { env: childEnvironment() }).catch(() => ""));
  if (!said?.includes("asked")) return undefined;
  const aliasGoesElsewhere = /^(alias )?claude=(?!'?(\w+=\S* )*claude\b)/m.test(said);
  return aliasGoesElsewhere || !/_pocketdeck|claude-in-tmux/.test(said);
}
