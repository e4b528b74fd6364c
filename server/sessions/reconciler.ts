import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { AT_DESK_MS } from "../../shared/platform/limits.ts";
import { ENDED_LISTED_MS } from "../../shared/sessions/limits.ts";
import { type AgentReport, SessionFiles } from "../agents/claude/sessions/session-files.ts";
import { findTranscript, summariseTranscript } from "../agents/claude/transcript/summary.ts";
import { steadyNow } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { isAlive } from "../platform/processes.ts";
import { Queue } from "../platform/queue.ts";
import { conversationFacts } from "./adoption.ts";
import { Discovery, type Sighting } from "./discovery.ts";
import { Panes } from "./panes.ts";
import type { Facts, Sessions, Tracked } from "./sessions.ts";
import { THINKING } from "./state.ts";

/** A tick starts no process unless something has changed. */
const TICK_MS = 1000;

/** A transcript is written a moment after the change that it tells of. */
const TRANSCRIPT_LAG_MS = 2500;

interface SurveyOptions {
  socket?: string;
  sighting?: Sighting;
  onlyIfChanged?: boolean;
}

/**
 * Pulls the truth from Claude Code's session files, the process table and tmux, so that a lost
 * event, a kill or a late start heals itself. `looked` follows each reading.
 */
export class Reconciler extends EventEmitter<{ looked: [Tracked] }> {
  readonly panes: Panes;
  readonly discovery: Discovery;
  readonly #sessions: Sessions;
  readonly #log: Log;
  readonly #files = new SessionFiles(() => this.#onFileChange());
  readonly #transcriptDue = new WeakMap<Tracked, number>();
  reports = new Map<number, AgentReport>();
  readonly #queue = new Queue();
  readonly #outsideTmux = new Queue();
  #timer: NodeJS.Timeout | undefined;
  #surveyWanted = false;
  #stopped = false;

  constructor(sessions: Sessions, log: Log) {
    super();
    this.#sessions = sessions;
    this.#log = log;
    this.panes = new Panes(log).on("outdated", () => void this.#surveyIfChanged());
    this.discovery = new Discovery(sessions, this.panes);
  }

  async start(): Promise<void> {
    // What needs no tmux goes on while a survey waits for it.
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
    this.#files.dispose();
  }

  /** Runs `work` between surveys, which must not see a pane before it has its session. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.#queue.run(work);
  }

  survey({ socket, sighting, onlyIfChanged }: SurveyOptions = {}): Promise<void> {
    return this.exclusively(async () => {
      if (this.#stopped) return;
      this.#surveyWanted = false;
      const sockets = this.#sessions.all().flatMap(({ pane }) => pane?.socket ?? []);
      // A new process may be in a pane that tmux has yet to report.
      const mayRest = onlyIfChanged && !this.discovery.newcomers(this.#files.read()).length;
      await this.panes.refresh(socket ? [...sockets, socket] : sockets, mayRest);
      for (const session of this.#sessions.all()) this.#checkLife(session);
      await this.discovery.run(this.#files.read(), sighting);
      this.readFiles();
      for (const session of this.#sessions.live()) this.#look(session);
    });
  }

  /** Gives a process that a hook has told of its session. One outside tmux never waits for tmux. */
  async admit(sighting: Sighting, socket: string | undefined): Promise<void> {
    const alone = (): Promise<boolean> => this.discovery.admitOutsideTmux(sighting, this.#files.read());
    const admitted = this.discovery.isNew(sighting.pid) && !socket && (await this.#outsideTmux.run(alone));
    if (!admitted) await this.survey({ socket, sighting });
    else if (!this.#stopped) this.readFiles();
  }

  /** Brings every status up to date, at once and without starting a process. */
  readFiles(): void {
    const before = this.reports;
    this.reports = this.#files.read();
    for (const session of this.#sessions.live()) {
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

  expectTranscript(session: Tracked): void {
    this.#transcriptDue.set(session, steadyNow() + TRANSCRIPT_LAG_MS);
    this.#readTranscript(session);
  }

  /** When a person last typed in the session's own terminal, or 0. */
  typedAt({ pane, process }: Tracked): number {
    // Outside tmux, a terminal's access time is when it was last typed in.
    const typedAt = pane
      ? this.panes.find(pane)?.inputAt
      : process?.tty && statSync(process.tty, { throwIfNoEntry: false })?.atimeMs;
    return typedAt || 0;
  }

  someoneAtTerminal(session: Tracked): boolean {
    return Date.now() - this.typedAt(session) < AT_DESK_MS;
  }

  #surveyIfChanged(): Promise<void> {
    return this.survey({ onlyIfChanged: true }).catch((err: unknown) =>
      this.#log.error({ err }, "survey failed"),
    );
  }

  #look(session: Tracked): void {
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

  #onFileChange(): void {
    if (this.#stopped) return;
    try {
      this.readFiles();
    } catch (err) {
      this.#log.error({ err }, "session files could not be applied");
    }
    if (this.#surveyWanted || !this.discovery.newcomers(this.reports).length) return;
    this.#surveyWanted = true;
    void this.survey();
  }

  #checkLife(session: Tracked): void {
    if (session.pane && this.panes.isGone(session.pane)) {
      if (!session.ending) this.discovery.seeOut(session);
      this.#sessions.update(session, {
        pane: null,
        status: null,
        ending: session.ending ?? "Its pane was closed",
      });
    } else if (session.process && !isAlive(session.process.pid)) {
      this.#sessions.end(session, "Claude Code is no longer running");
    }
    if (session.ending && Date.now() - session.view.since > ENDED_LISTED_MS) this.#sessions.unlist(session);
  }

  #factsFrom(session: Tracked, { status, cwd, givenName, conversationId }: AgentReport): Partial<Facts> {
    const facts = {
      ...conversationFacts(session, conversationId),
      status,
      cwd,
      ...(givenName && { summary: givenName }),
    };
    // Without hooks, nothing else would end the last turn's reason or failure.
    return !session.heard && status?.kind === "busy" ? { ...facts, activity: THINKING } : facts;
  }

  #readTranscript(session: Tracked): void {
    if (!session.conversationId || steadyNow() > (this.#transcriptDue.get(session) ?? 0)) return;
    const transcriptPath = session.transcriptPath ?? findTranscript(session.conversationId);
    const transcript = transcriptPath && summariseTranscript(transcriptPath);
    if (!transcript) return;
    const { title, firstPrompt, failure } = transcript;
    const named = this.reports.get(session.process?.pid ?? 0)?.givenName;
    const facts: Partial<Facts> = {
      transcriptPath,
      summary: named ?? title ?? session.summary,
      firstPrompt: firstPrompt ?? session.firstPrompt,
      mode: session.mode ?? transcript.mode,
    };
    // A hook tells of a failure sooner. The transcript is for one that no hook was heard for.
    if (!session.heard && (session.status?.kind === "idle" || session.status?.kind === "background")) {
      const failed = failure && failure.at > (session.process?.startedAt ?? 0);
      if (failed) facts.activity = { state: "error", reason: failure.reason };
      else if (session.activity.state === "error") facts.activity = THINKING;
    }
    this.#sessions.update(session, facts, session.status?.since);
  }
}
