import { readScreen } from "../agents/claude/screen/screen.ts";
import { type AgentReport, isClaudeProcess } from "../agents/claude/sessions/session-files.ts";
import { steadyNow, toWall } from "../platform/clock.ts";
import {
  isAlive,
  lineage,
  listProcesses,
  type Process,
  type ProcessTable,
  startMark,
} from "../platform/processes.ts";
import { capturePane } from "../tmux/capture.ts";
import { paneKey } from "../tmux/panes.ts";
import type { Pane } from "../tmux/survey.ts";
import { isTmuxServer } from "../tmux/tmux.ts";
import { adopt, sessionInPane } from "./adoption.ts";
import type { Panes } from "./panes.ts";
import type { Sessions, Tracked } from "./sessions.ts";

// `ps` rounds a start time to the second, and Linux works it out from a boot time that drifts.
const START_TOLERANCE_MS = 5000;

const EXIT_TAKES_MS = 5000;

export interface Sighting {
  pid: number;
  cwd: string;
  headless: boolean;
}

export function isSameProcess(known: NonNullable<Tracked["process"]>, now: Process | undefined): boolean {
  if (!now) return false;
  return known.startMark
    ? known.startMark === startMark(now.pid)
    : Math.abs(now.startedAt - known.startedAt) < START_TOLERANCE_MS;
}

/** A killed Claude Code leaves its file behind, and a later process may get its pid. */
function wrote(process: Process, report: AgentReport): boolean {
  // The wall clock may have been set before or after the file was written.
  const startedAt = Math.min(process.startedAt, toWall(process.startedAt));
  return isClaudeProcess(process) || startedAt < report.startedAt + START_TOLERANCE_MS;
}

/** Finds the Claude Codes that have no session yet. It runs `ps` only when something is new. */
export class Discovery {
  readonly #sessions: Sessions;
  readonly #panes: Panes;
  /** Live pids that are no session, and until when: another's child, a reused pid, one that is exiting. */
  readonly #passedOver = new Map<number, number>();
  #signatures: Map<string, string> | undefined;
  /** Claude Codes that have no file yet, as at the trust prompt. */
  #silent: { process: Process; pane: Pane }[] = [];

  constructor(sessions: Sessions, panes: Panes) {
    this.#sessions = sessions;
    this.#panes = panes;
  }

  /** Keeps a Claude Code that is on its way out from being taken for a new one. */
  seeOut({ process }: Tracked): void {
    if (process) this.#passedOver.set(process.pid, steadyNow() + EXIT_TAKES_MS);
  }

  isNew(pid: number): boolean {
    const known =
      this.#passedOver.has(pid) || this.#sessions.live().some(({ process }) => process?.pid === pid);
    return !known && isAlive(pid);
  }

  /** Headless runs are left to their hooks, so that a program can run Claude Code unseen. */
  newcomers(reports: Map<number, AgentReport>): AgentReport[] {
    return [...reports.values()].filter(({ pid, headless }) => !headless && this.isNew(pid));
  }

  async run(reports: Map<number, AgentReport>, sighting?: Sighting): Promise<void> {
    for (const [pid, until] of this.#passedOver) {
      if (steadyNow() > until || !isAlive(pid)) this.#passedOver.delete(pid);
    }
    const newcomers = this.newcomers(reports);
    if (this.#panesChanged() || newcomers.length || sighting) {
      // One that is admitted meanwhile may be younger than the table.
      const known = this.#sessions.live().filter(({ process }) => process);
      const processes = await listProcesses();
      this.#recheck(known, processes);
      for (const report of newcomers.sort((a, b) => a.startedAt - b.startedAt)) {
        const process = processes.get(report.pid);
        if (process && wrote(process, report)) this.#admit(report, processes, reports);
        else this.#passedOver.set(report.pid, Infinity);
      }
      if (sighting) this.#admit(sighting, processes, reports);
      this.#silent = [...processes.values()].filter(isClaudeProcess).flatMap((process) => {
        const pane = this.#panes.holding(process.pid, processes);
        return pane ? { process, pane } : [];
      });
    }
    await this.#admitSilent(reports);
  }

  /** Admits a process without asking tmux. False if it runs under tmux, and so needs a whole survey. */
  async admitOutsideTmux(sighting: Sighting, reports: Map<number, AgentReport>): Promise<boolean> {
    const processes = await listProcesses();
    if (lineage(processes, sighting.pid).some(isTmuxServer)) return false;
    this.#admit(sighting, processes, reports);
    return true;
  }

  #panesChanged(): boolean {
    const before = this.#signatures;
    const vacant = this.#panes.all().filter((pane) => this.#isVacant(pane));
    this.#signatures = new Map(vacant.map((pane) => [paneKey(pane.ref), pane.signature]));
    return !before || [...this.#signatures].some(([key, signature]) => before.get(key) !== signature);
  }

  #isVacant(pane: Pane): boolean {
    const holder = sessionInPane(this.#sessions, pane.ref);
    return !holder?.process || holder.ending !== null;
  }

  /** Catches what a signal cannot: a pid that is now another process, or a pane learnt of late. */
  #recheck(sessions: Tracked[], processes: ProcessTable): void {
    for (const session of sessions) {
      if (!session.process) continue;
      const { pid } = session.process;
      const same = isSameProcess(session.process, processes.get(pid));
      const pane = !session.pane && this.#panes.holding(pid, processes);
      if (!same) this.#sessions.end(session, "Claude Code is no longer running");
      else if (pane && session.status && !sessionInPane(this.#sessions, pane.ref)) {
        this.#sessions.update(session, { pane: pane.ref });
      }
    }
  }

  #admit({ pid, cwd, headless }: Sighting, processes: ProcessTable, reports: Map<number, AgentReport>): void {
    if (!this.isNew(pid)) return;
    const [process, ...ancestors] = lineage(processes, pid);
    const agents = new Set(this.#sessions.live().map((session) => session.process?.pid));
    const isAgent = (ancestor: Process): boolean =>
      agents.has(ancestor.pid) || (reports.has(ancestor.pid) && isClaudeProcess(ancestor));
    if (!process || ancestors.some(isAgent)) {
      this.#passedOver.set(pid, Infinity);
      return;
    }
    const pane = this.#panes.holding(pid, processes);
    const usable = pane && (!headless || this.#isVacant(pane));
    const status = reports.get(pid)?.status ?? null;
    adopt(this.#sessions, { cwd, process, status, pane: usable ? pane.ref : null }, status?.since);
  }

  /** By its screen, which tells a session from `claude --version` and the like. */
  async #admitSilent(reports: Map<number, AgentReport>): Promise<void> {
    this.#silent = this.#silent.filter(
      ({ process: { pid }, pane }) => this.isNew(pid) && !reports.has(pid) && this.#isVacant(pane),
    );
    for (const { process, pane } of this.#silent) {
      const screen = await capturePane(pane.ref).catch(() => undefined);
      if (screen && readScreen(screen.text).showing !== "unknown" && this.#isVacant(pane)) {
        adopt(this.#sessions, { cwd: pane.cwd, process, pane: pane.ref });
      }
    }
  }
}
