// Finds the processes of a run, including those that have left its tree.
import { getPriority } from "node:os";
import { findMarker } from "../platform/marker-process.ts";
import { lineage, listProcesses, type Process, type ProcessTable, startMark } from "../platform/processes.ts";
import { run as runProgram } from "../platform/run.ts";
import type { RunRow } from "./ledger.ts";
import { RUN_VARIABLE } from "./run-variable.ts";

type RunIdentity = Pick<RunRow, "id" | "pid" | "startedAt" | "open">;

const startTimeOf = ({ open, startedAt }: RunIdentity): number => open?.bornAt ?? startedAt;

// `ps` gives start times in whole seconds, by a clock that may be a little off.
const CLOCK_SLACK_MS = 3000;
// A process can fork between being listed and being killed, so killing is repeated.
const MAX_SWEEPS = 20;

/**
 * A role runs this much nicer than the server, which marks its processes: they can shed their parent, session
 * and environment, but only root can lower niceness. It also gives the person's own work priority.
 */
export const NICENESS = 3;
const NICEST = 19;

export function isLeader(run: RunIdentity, { pid, startedAt }: Process): boolean {
  if (pid !== run.pid) return false;
  const mark = run.open?.startMark;
  return mark ? mark === startMark(pid) : Math.abs(startedAt - startTimeOf(run)) < CLOCK_SLACK_MS;
}

/**
 * The run's orphaned processes: those started since it began that have its variable or, lacking one, its
 * niceness.
 */
async function orphansOf(run: RunIdentity, table: ProcessTable): Promise<number[]> {
  const isOrphan = ({ parent }: Process): boolean =>
    parent === 1 || /\bsystemd --user/.test(table.get(parent)?.command ?? "");
  const young = [...table.values()].filter(
    (one) => one.startedAt > startTimeOf(run) - CLOCK_SLACK_MS && isOrphan(one),
  );
  if (!young.length) return [];
  // Without a dash, `e` adds the environment in both BSD's and Linux's `ps`.
  const args = [
    "eww",
    "-o",
    "pid=",
    "-o",
    "nice=",
    "-o",
    "args=",
    "-p",
    young.map(({ pid }) => pid).join(","),
  ];
  const listing = await runProgram("ps", args, { env: { PATH: "/bin:/usr/bin" } }).catch(() => "");
  const mark = getPriority() + NICENESS;
  return listing.split("\n").flatMap((line) => {
    const [pid = 0, niceness] = line.trim().split(/\s+/, 2).map(Number);
    const isOurs = line.includes(` ${RUN_VARIABLE}=`)
      ? line.includes(` ${RUN_VARIABLE}=${run.id}`)
      : niceness === mark && mark < NICEST;
    return isOurs ? pid : [];
  });
}

async function processesOf(run: RunIdentity, table: ProcessTable): Promise<number[]> {
  const roots = new Set(await orphansOf(run, table));
  const isRoot = (process: Process): boolean => roots.has(process.pid) || isLeader(run, process);
  return [...table.keys()].filter((pid) => lineage(table, pid).some(isRoot));
}

export async function endProcesses(run: RunIdentity): Promise<void> {
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const pids = await processesOf(run, await listProcesses());
    if (!pids.length) return;
    for (const pid of pids) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    }
  }
}

/** Also true of a process that has exited, so that a role cannot pass the check by exiting during it. */
function isAsNiceAsRole(pid: number): boolean {
  try {
    return getPriority() < NICEST && getPriority(pid) >= Math.min(getPriority() + NICENESS, NICEST);
  } catch {
    return true;
  }
}

/**
 * Whether a call on the socket comes from outside these runs, going by its marker (see marker-process.ts).
 */
export async function isPersonsCall(secret: string, runs: RunIdentity[]): Promise<boolean> {
  const table = await listProcesses();
  const marker = findMarker(table, secret);
  if (!marker || isAsNiceAsRole(marker.pid)) return false;
  const ofRuns = await Promise.all(runs.map((run) => processesOf(run, table)));
  return !ofRuns.flat().includes(marker.pid);
}
