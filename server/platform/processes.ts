import { readFileSync } from "node:fs";
import { steadyNow } from "./clock.ts";
import { errorCode } from "./files.ts";
import { run } from "./run.ts";

export interface Process {
  pid: number;
  parent: number;
  /** By `startClockNow`. With the pid, it names one process: pids are used again. */
  startedAt: number;
  tty: string | null;
  command: string;
  /** As by Ctrl-Z. */
  suspended: boolean;
}

export type ProcessTable = Map<number, Process>;

const ROW = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+(\w+ \w+\s+\d+ [\d:]+ \d+)\s+(.*)$/;

// Linux works each start time out from the present wall clock. macOS keeps the one that it noted.
const STARTS_FOLLOW_CLOCK = process.platform === "linux";
let ownStart: number | undefined;

/** The `startedAt` that a process would have if it started now. */
export function startClockNow(): number {
  return STARTS_FOLLOW_CLOCK ? steadyNow() : Date.now();
}

/**
 * On Linux, setting the clock shifts every start time. Our own process's shift says how far to move them
 * back.
 */
function undoClockSteps(table: ProcessTable): ProcessTable {
  const own = table.get(process.pid)?.startedAt;
  if (own === undefined) return table;
  ownStart ??= own;
  for (const one of table.values()) one.startedAt -= own - ownStart;
  return table;
}

/** On Linux, names a process's start without any clock, so that it still holds after the server restarts. */
export function startMark(pid: number): string | undefined {
  try {
    const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
    // The start is the twentieth field after the program's name, which may itself hold ") ".
    const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ")[19];
    return `${boot} ${ticks}`;
  } catch {
    return undefined;
  }
}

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
      suspended: Boolean(status?.startsWith("T")),
    });
  }
  return undoClockSteps(table);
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
