import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { AT_DESK_MS } from "../../shared/platform/limits.ts";
import { ENDED_LISTED_MS } from "../../shared/sessions/limits.ts";
import type { Agents } from "../agents/agents.ts";
import type { AgentReport, AgentSession } from "../agents/session.ts";
import { THINKING } from "../agents/session.ts";
import { steadyNow } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { isAlive } from "../platform/processes.ts";
import { Queue } from "../platform/queue.ts";
import { conversationFacts } from "./adoption.ts";
import { type Candidate, Discovery } from "./discovery.ts";
import { Panes } from "./panes.ts";
import type { Facts, ListedSession, Sessions } from "./sessions.ts";

/** A tick starts no process unless something has changed. */
const TICK_MS = 1000;

/** An agent writes its transcript a moment after a change, so it is reread for this long. */
const TRANSCRIPT_LAG_MS = 2500;

interface SurveyOptions {
  socket?: string;
  candidate?: Candidate;
  onlyIfChanged?: boolean;
}

/**
 * Corrects the sessions from the agents' reports, the process table and tmux, which makes up for a lost
 * event, a killed agent or a server that started late. Emits `looked` each time it has checked a session.
 */
export class Reconciler extends EventEmitter<{ looked: [ListedSession] }> {
  readonly panes: Panes;
  readonly discovery: Discovery;
  readonly #sessions: Sessions;
  readonly #log: Log;
  readonly #agents: Agents;
  readonly #transcriptDue = new WeakMap<ListedSession, number>();
  reports = new Map<number, AgentReport>();
  readonly #queue = new Queue();
  readonly #outsideTmux = new Queue();
  #timer: NodeJS.Timeout | undefined;
  #surveyWanted = false;
  #stopped = false;

  constructor(sessions: Sessions, agents: Agents, log: Log) {
    super();
    this.#agents = agents;
    this.#sessions = sessions;
    this.#log = log;
    this.panes = new Panes(log).on("outdated", () => void this.#surveyIfChanged());
    this.discovery = new Discovery(sessions, this.panes, agents);
  }

  async start(): Promise<void> {
    // If tmux is slow to answer, sessions outside tmux are still checked each tick.
    const meanwhile = setInterval(() => this.#followOutsideTmux(), TICK_MS);
    await this.#surveyIfChanged();
    clearInterval(meanwhile);
    if (!this.#stopped) this.#timer = setTimeout(() => this.start(), TICK_MS);
  }

  async dispose(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await Promise.all([this.#queue.settled(), this.#outsideTmux.settled()]);
    this.panes.dispose();
  }

  /** Runs `work` with no survey under way, so that none finds a new pane before it has its session. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.#queue.run(work);
  }

  survey({ socket, candidate, onlyIfChanged }: SurveyOptions = {}): Promise<void> {
    return this.exclusively(async () => {
      if (this.#stopped) return;
      this.#surveyWanted = false;
      const sockets = this.#sessions.all().flatMap(({ pane }) => pane?.socket ?? []);
      // A new process may be in a pane that tmux has yet to report.
      const mayRest = onlyIfChanged && !this.discovery.newcomers(this.#agents.reports()).length;
      await this.panes.refresh(socket ? [...sockets, socket] : sockets, mayRest);
      for (const session of this.#sessions.all()) this.#checkLife(session);
      await this.discovery.run(this.#agents.reports(), candidate);
      this.applyReports();
      for (const session of this.#sessions.live()) this.#look(session);
    });
  }

  /** Lists the session of a process that sent an event. One outside tmux never waits for tmux. */
  async admit(candidate: Candidate, socket: string | undefined): Promise<void> {
    const alone = (): Promise<boolean> => this.discovery.admitOutsideTmux(candidate, this.#agents.reports());
    const admitted = this.discovery.isNew(candidate.pid) && !socket && (await this.#outsideTmux.run(alone));
    if (!admitted) await this.survey({ socket, candidate });
    else if (!this.#stopped) this.applyReports();
  }

  /** Brings every status up to date, at once and without starting a process. */
  applyReports(): void {
    const before = this.reports;
    this.reports = this.#agents.reports();
    for (const session of this.#sessions.live()) {
      // An agent that has no reports sets the status itself.
      if (session.agent && !this.#agents.of(session)?.processes?.reports) continue;
      const report = this.reports.get(session.process?.pid ?? 0);
      const unchanged =
        report === before.get(session.process?.pid ?? 0) && session.status === (report?.status ?? null);
      if (unchanged && (!report || session.conversationId)) continue;
      this.#sessions.update(
        session,
        report ? this.#factsFrom(session, report) : { status: null },
        report?.status?.since,
      );
      this.#transcriptDue.set(session, steadyNow() + TRANSCRIPT_LAG_MS);
      this.emit("looked", session);
    }
  }

  /** Applies the reports, and surveys if one of them is from a new process. */
  reportsChanged(): void {
    if (this.#stopped) return;
    try {
      this.applyReports();
    } catch (err) {
      this.#log.error({ err }, "the agents' reports could not be applied");
    }
    if (this.#surveyWanted || !this.discovery.newcomers(this.reports).length) return;
    this.#surveyWanted = true;
    void this.survey();
  }

  expectTranscript(session: ListedSession): void {
    this.#transcriptDue.set(session, steadyNow() + TRANSCRIPT_LAG_MS);
    this.#readTranscript(session);
  }

  /** For when its event may be lost: shows a failure that is newer than `after`, and returns its time. */
  readFailure(session: ListedSession, after: number): number | undefined {
    const { transcriptPath: path, process } = session;
    const failure = path && this.#agents.of(session)?.transcripts?.summarise(path)?.failure;
    if (!failure || failure.at <= Math.max(after, process?.startedAt ?? 0)) return undefined;
    this.#sessions.update(session, { activity: { state: "error", reason: failure.reason } });
    return failure.at;
  }

  /** When a person last typed in the session's own terminal, or 0. */
  typedAt({ pane, process }: AgentSession): number {
    // Outside tmux, a terminal's access time is when it was last typed in.
    const typedAt = pane
      ? this.panes.find(pane)?.inputAt
      : process?.tty && statSync(process.tty, { throwIfNoEntry: false })?.atimeMs;
    return typedAt || 0;
  }

  someoneAtTerminal(session: AgentSession): boolean {
    return Date.now() - this.typedAt(session) < AT_DESK_MS;
  }

  #surveyIfChanged(): Promise<void> {
    return this.survey({ onlyIfChanged: true }).catch((err: unknown) =>
      this.#log.error({ err }, "survey failed"),
    );
  }

  #look(session: ListedSession): void {
    this.#readTranscript(session);
    this.emit("looked", session);
  }

  #followOutsideTmux(): void {
    if (this.#stopped) return;
    for (const session of this.#sessions.live().filter(({ pane }) => !pane)) {
      this.#checkLife(session);
      if (!session.ending) this.#look(session);
    }
  }

  #checkLife(session: ListedSession): void {
    if (session.pane && this.panes.isGone(session.pane)) {
      if (!session.ending) this.discovery.expectExit(session);
      this.#sessions.update(session, {
        pane: null,
        status: null,
        ending: session.ending ?? "Its pane was closed",
      });
    } else if (session.process && !isAlive(session.process.pid)) {
      this.#sessions.end(session, `${session.view.agentLabel} is no longer running`);
    }
    if (session.ending && Date.now() - session.view.since > ENDED_LISTED_MS) this.#sessions.unlist(session);
  }

  #factsFrom(
    session: ListedSession,
    { status, cwd, givenName, conversationId }: AgentReport,
  ): Partial<Facts> {
    const facts = {
      ...conversationFacts(session, conversationId),
      status,
      cwd,
      ...(givenName && { summary: givenName }),
    };
    // For a session that sends no events, only this clears the last turn's reason or failure.
    return !session.heard && status?.kind === "busy" ? { ...facts, activity: THINKING } : facts;
  }

  #readTranscript(session: ListedSession): void {
    if (!session.conversationId || steadyNow() > (this.#transcriptDue.get(session) ?? 0)) return;
    const transcripts = this.#agents.of(session)?.transcripts;
    const transcriptPath = session.transcriptPath ?? transcripts?.find(session.conversationId);
    const transcript = transcriptPath && transcripts?.summarise(transcriptPath);
    if (!transcript) return;
    const { title, firstPrompt, failure } = transcript;
    const named = this.reports.get(session.process?.pid ?? 0)?.givenName;
    const facts: Partial<Facts> = {
      transcriptPath,
      summary: named ?? title ?? session.summary,
      firstPrompt: firstPrompt ?? session.firstPrompt,
      mode: session.mode ?? transcript.mode,
    };
    // An event tells of a failure sooner. The transcript is for sessions that send none.
    if (!session.heard && (session.status?.kind === "idle" || session.status?.kind === "background")) {
      const failed = failure && failure.at > (session.process?.startedAt ?? 0);
      if (failed) facts.activity = { state: "error", reason: failure.reason };
      else if (session.activity.state === "error") facts.activity = THINKING;
    }
    this.#sessions.update(session, facts, session.status?.since);
  }
}
