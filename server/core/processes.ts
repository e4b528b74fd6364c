import { errorCode } from "./files.ts";
import { run } from "./run.ts";

export interface Process {
  pid: number;
  parent: number;
  /** With the pid, names one process for good: pids are used again. */
  startedAt: number;
  tty: string | null;
  command: string;
}

export type ProcessTable = Map<number, Process>;

const ROW = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+(\w+ \w+\s+\d+ [\d:]+ \d+)\s+(.*)$/;

/** Every live process, through flags that BSD and Linux `ps` share. */
export async function listProcesses(): Promise<ProcessTable> {
  const columns = ["pid", "ppid", "stat", "tty", "lstart", "args"].flatMap((name) => ["-o", `${name}=`]);
  const env = { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" };
  const table: ProcessTable = new Map();
  for (const line of (await run("ps", ["-A", "-ww", ...columns], { env })).split("\n")) {
    const [, pid, parent, status, tty = "?", started, command = ""] = ROW.exec(line) ?? [];
    if (!pid || status?.startsWith("Z")) continue;
    table.set(Number(pid), {
      pid: Number(pid),
      parent: Number(parent),
      startedAt: Date.parse(`${started} UTC`),
      tty: tty.startsWith("?") ? null : `/dev/${tty}`,
      command,
    });
  }
  return table;
}

/** A process, then its parent, and so on up. */
export function lineage(table: ProcessTable, pid: number): Process[] {
  const line: Process[] = [];
  for (let next = table.get(pid); next && !line.includes(next); next = table.get(next.parent)) {
    line.push(next);
  }
  return line;
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
