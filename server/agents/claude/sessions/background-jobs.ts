import { isAlive } from "../../../platform/processes.ts";

/** A process of Claude Code's daemon, which runs a conversation with no terminal of its own. */
export interface BackgroundJob {
  id: string;
  /** No terminal shows it. */
  unwatched: boolean;
  /** Its conversation is a copy, which has no transcript until something is added to it. */
  untouched: boolean;
}

/** What a report says of background jobs. */
export interface JobFacts {
  job?: BackgroundJob;
  /** The job that its conversation has moved to. */
  parkedJobId?: string;
  /** That job's process, which is the one that runs the hooks. */
  workerPid?: number;
  /** Its terminal shows something other than that conversation. */
  showsOtherView?: boolean;
}

type Report = JobFacts & { pid: number; conversationId: string; cwd: string; status: unknown };

/** Readers tell a change by a report's identity. */
const joined = new WeakMap<Report, { front: Report; report: Report }>();

function join<R extends Report>(front: R, worker: R): R {
  const known = joined.get(worker);
  if (known?.front === front) return known.report as R;
  const report = {
    ...front,
    conversationId: worker.job?.untouched ? front.conversationId : worker.conversationId,
    cwd: worker.cwd,
    status: worker.status,
    workerPid: worker.pid,
    showsOtherView: worker.job?.unwatched,
  };
  joined.set(worker, { front, report });
  return report;
}

/**
 * Opening the list of agents moves a conversation to a background job, and the process in the terminal
 * only shows it from then on. To a person it is the same session, so the two reports become one.
 */
export function joinBackgroundJobs<R extends Report>(reports: Map<number, R>): Map<number, R> {
  for (const front of reports.values()) {
    if (!front.parkedJobId || !isAlive(front.pid)) continue;
    const worker = [...reports.values()].find(
      ({ job, pid }) => job?.id === front.parkedJobId && isAlive(pid),
    );
    if (!worker) continue;
    reports.set(front.pid, join(front, worker));
    reports.delete(worker.pid);
  }
  return reports;
}
