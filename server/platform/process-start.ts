import { readFile } from "node:fs/promises";
import { run } from "./run.ts";

/** What a process was started with. */
export interface ProcessStart {
  /** Without the program's own name. */
  args: string[];
  env: Record<string, string>;
}

function toVariables(entries: string[]): Record<string, string> {
  return Object.fromEntries(entries.flatMap((entry) => (entry.includes("=") ? [splitAtEquals(entry)] : [])));
}

function splitAtEquals(entry: string): [string, string] {
  const at = entry.indexOf("=");
  return [entry.slice(0, at), entry.slice(at + 1)];
}

/**
 * macOS's `ps` joins words with spaces. A variable is taken to run to the next `NAME=`, and an
 * option's value to the next option.
 */
export function parsePsStart(command: string, withEnvironment: string): ProcessStart {
  const [, ...options] = command.split(/ (?=--?[a-z]|-- )/i);
  return {
    args: options.flatMap((option) => /^(\S+) (.*)$/s.exec(option)?.slice(1) ?? option),
    env: toVariables(withEnvironment.slice(command.length).split(/ (?=[a-z_]\w*=)/i)),
  };
}

/** Of one of this user's processes. It rejects if that is gone. */
export async function readProcessStart(pid: number): Promise<ProcessStart> {
  if (process.platform === "linux") {
    const words = async (name: string): Promise<string[]> =>
      (await readFile(`/proc/${pid}/${name}`, "utf8")).split("\0").slice(0, -1);
    return { args: (await words("cmdline")).slice(1), env: toVariables(await words("environ")) };
  }
  // In any other locale, `ps` escapes what is not ASCII.
  const env = { PATH: "/bin:/usr/bin", LC_ALL: "en_US.UTF-8" };
  const ps = async (...flags: string[]): Promise<string> =>
    (await run("ps", [...flags, "-ww", "-o", "args=", "-p", String(pid)], { env })).replace(/\n$/, "");
  return parsePsStart(await ps(), await ps("-E"));
}
