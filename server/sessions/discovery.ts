import type { Agent } from "../agents/agent.ts";
import type { Agents } from "../agents/agents.ts";
import type { AgentReport } from "../agents/session.ts";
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
import { adopt, NO_CONVERSATION, sessionInPane } from "./adoption.ts";
import type { Panes } from "./panes.ts";
import type { ListedSession, Sessions } from "./sessions.ts";

// `ps` rounds a start time to the second, and Linux works it out from a boot time that drifts.
const START_TOLERANCE_MS = 5000;

const EXIT_TAKES_MS = 5000;

/** A process that may be a new session. */
export interface Candidate {
  agent: string;
  pid: number;
  cwd: string;
  headless: boolean;
}

interface AgentInPane {
  agent: Agent;
  process: Process;
  pane: Pane;
}

export function isSameProcess(
  known: NonNullable<ListedSession["process"]>,
  now: Process | undefined,
): boolean {
  if (!now) return false;
  return known.startMark
    ? known.startMark === startMark(now.pid)
    : Math.abs(now.startedAt - known.startedAt) < START_TOLERANCE_MS;
}

/**
 * Whether this process wrote the report. A killed agent leaves its report behind, and its pid may be reused.
 */
function wrote(process: Process, report: AgentReport, agent: Agent | undefined): boolean {
  // The wall clock may have been set before or after the report was written.
  const startedAt = Math.min(process.startedAt, toWall(process.startedAt));
  return agent?.processes?.isOwn(process) || startedAt < report.startedAt + START_TOLERANCE_MS;
}

/** Finds the agents' processes that have no session yet. It runs `ps` only when something is new. */
export class Discovery {
  readonly #sessions: Sessions;
  readonly #panes: Panes;
  readonly #agents: Agents;
  /** Pids to ignore, and until when: a child of another agent, a reused pid, or an agent that is exiting. */
  readonly #passedOver = new Map<number, number>();
  #signatures: Map<string, string> | undefined;
  /** Agents that have no report yet, as while they ask whether to trust a folder. */
  #silent: AgentInPane[] = [];

  constructor(sessions: Sessions, panes: Panes, agents: Agents) {
    this.#agents = agents;
    this.#sessions = sessions;
    this.#panes = panes;
  }

  /** Keeps an agent that is exiting from being taken for a new one. */
  expectExit({ process }: ListedSession): void {
    if (process) this.#passedOver.set(process.pid, steadyNow() + EXIT_TAKES_MS);
  }

  isNew(pid: number): boolean {
    const known =
      this.#passedOver.has(pid) || this.#sessions.live().some(({ process }) => process?.pid === pid);
    return !known && isAlive(pid);
  }

  /**
   * Reports from processes with no session yet. Headless runs are left out: only their hook events list them.
   */
  newcomers(reports: Map<number, AgentReport>): AgentReport[] {
    return [...reports.values()].filter(({ pid, headless }) => !headless && this.isNew(pid));
  }

  async run(reports: Map<number, AgentReport>, candidate?: Candidate): Promise<void> {
    for (const [pid, until] of this.#passedOver) {
      if (steadyNow() > until || !isAlive(pid)) this.#passedOver.delete(pid);
    }
    const newcomers = this.newcomers(reports);
    if (this.#panesChanged() || newcomers.length || candidate) {
      // Taken before `ps` runs: a session added meanwhile would be missing from its output, and look dead.
      const known = this.#sessions.live().filter(({ process }) => process);
      const processes = await listProcesses();
      this.#recheck(known, processes);
      for (const report of newcomers.sort((a, b) => a.startedAt - b.startedAt)) {
        const process = processes.get(report.pid);
        if (process && wrote(process, report, this.#agents.find(report.agent)))
          this.#admit(report, processes, reports);
        else this.#passedOver.set(report.pid, Infinity);
      }
      if (candidate) this.#admit(candidate, processes, reports);
      this.#silent = this.#agentsInPanes(processes);
    }
    await this.#admitSilent(reports);
  }

  /** Admits a process without asking tmux. False if it runs under tmux, and so needs a whole survey. */
  async admitOutsideTmux(candidate: Candidate, reports: Map<number, AgentReport>): Promise<boolean> {
    const processes = await listProcesses();
    if (lineage(processes, candidate.pid).some(isTmuxServer)) return false;
    this.#admit(candidate, processes, reports);
    return true;
  }

  #agentsInPanes(processes: ProcessTable): AgentInPane[] {
    const found = [...processes.values()].flatMap((process) => {
      const agent = this.#agents.running(process);
      const pane = agent && this.#panes.holding(process.pid, processes);
      return pane ? { agent, process, pane } : [];
    });
    // Until a child has started its own program, it has its parent's command line.
    const pids = new Set(found.map(({ process }) => process.pid));
    return found.filter(
      ({ process }) => !lineage(processes, process.parent).some(({ pid }) => pids.has(pid)),
    );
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

  /** Ends sessions whose pid now belongs to another process, and fills in panes that were found late. */
  #recheck(sessions: ListedSession[], processes: ProcessTable): void {
    for (const session of sessions) {
      if (!session.process) continue;
      const { pid } = session.process;
      const same = isSameProcess(session.process, processes.get(pid));
      const pane = !session.pane && this.#panes.holding(pid, processes);
      if (!same) this.#sessions.end(session, `${session.view.agentLabel} is no longer running`);
      else if (pane && session.status && !sessionInPane(this.#sessions, pane.ref)) {
        this.#sessions.update(session, { pane: pane.ref });
      }
    }
  }

  #admit(
    { agent, pid, cwd, headless }: Candidate,
    processes: ProcessTable,
    reports: Map<number, AgentReport>,
  ): void {
    if (!this.isNew(pid)) return;
    const [process, ...ancestors] = lineage(processes, pid);
    const listed = new Set(this.#sessions.live().map((session) => session.process?.pid));
    const isAgent = (ancestor: Process): boolean =>
      listed.has(ancestor.pid) || (reports.has(ancestor.pid) && this.#agents.running(ancestor) !== undefined);
    if (!process || ancestors.some(isAgent)) {
      this.#passedOver.set(pid, Infinity);
      return;
    }
    const pane = this.#panes.holding(pid, processes);
    const usable = pane && (!headless || this.#isVacant(pane));
    const status = reports.get(pid)?.status ?? null;
    adopt(this.#sessions, { agent, cwd, process, status, pane: usable ? pane.ref : null }, status?.since);
  }

  /**
   * Lists agents that have no report yet, if their screen shows a session and not a run such as `--version`.
   */
  async #admitSilent(reports: Map<number, AgentReport>): Promise<void> {
    this.#silent = this.#silent.filter(
      ({ process: { pid }, pane }) => this.isNew(pid) && !reports.has(pid) && this.#isVacant(pane),
    );
    for (const { agent, process, pane } of this.#silent) {
      const screen = await capturePane(pane.ref).catch(() => undefined);
      if (screen && agent.processes?.isOnScreen(screen.text) && this.#isVacant(pane)) {
        // What the pane's last agent talked about is not this one's conversation.
        const afresh = sessionInPane(this.#sessions, pane.ref)?.ending && NO_CONVERSATION;
        adopt(this.#sessions, {
          ...(afresh || {}),
          agent: agent.name,
          cwd: pane.cwd,
          process,
          pane: pane.ref,
        });
      }
    }
  }
}
