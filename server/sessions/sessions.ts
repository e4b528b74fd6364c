import { EventEmitter } from "node:events";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { desc, eq } from "drizzle-orm";
import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { Session } from "../../shared/sessions/contract.ts";
import { MAX_TITLE_CHARACTERS } from "../../shared/sessions/limits.ts";
import type { Agents } from "../agents/agents.ts";
import { paneOf, READY } from "../agents/session.ts";
import { newId } from "../platform/ids.ts";
import { ifThereIsRoom } from "../platform/storage-faults.ts";
import type { PaneRef } from "../tmux/panes.ts";
import type { Core } from "../transport/core.ts";
import { type Evidence, stateOf } from "./state.ts";
import { type SessionRow, sessions } from "./tables.ts";

/** All that is known of a session. Its title and state follow from this. */
export interface Facts
  extends Evidence,
    Pick<SessionRow, "agent" | "name" | "cwd" | "pane" | "process" | "conversationId" | "transcriptPath"> {
  /** The agent's own summary. */
  summary: string | null;
  firstPrompt: string | null;
  /** Whether an event has come from this process since the server started. */
  heard: boolean;
  mode: Session["mode"];
  account: Session["account"];
  notCovered?: Session["notCovered"];
  /** Its agent is being ended in one terminal to be resumed in another, which does not end the session. */
  moving: boolean;
}

/** A session in the list, live or lately ended. It stays the same object, and its fields are always current. */
export interface ListedSession extends Readonly<Facts> {
  readonly id: string;
  /** What people see. */
  readonly view: Session;
}

type Entry = Facts & { id: string; view: Session; saved?: SessionRow; lackedRoom?: boolean };

const MAX_LISTENERS = 32;

const UNKNOWN = {
  agent: null,
  name: null,
  pane: null,
  process: null,
  conversationId: null,
  transcriptPath: null,
  summary: null,
  firstPrompt: null,
  heard: false,
  mode: null,
  account: null,
  moving: false,
  ending: null,
  trouble: null,
  waitingOn: null,
  status: null,
  activity: READY,
};

function restore(saved: SessionRow, agents: Agents): Entry {
  const { id, title, state, reason, since, createdAt, cwd, pane, process, conversationId, transcriptPath } =
    saved;
  return {
    ...UNKNOWN,
    ...{ id, cwd, pane, process, conversationId, transcriptPath, saved },
    agent: saved.agent,
    name: saved.name,
    firstPrompt: saved.name || title === basename(cwd) ? null : title,
    ending: state === "ended" ? reason : null,
    activity: { state: state === "waiting" ? "working" : state, reason },
    view: {
      id,
      title,
      state,
      reason,
      since,
      cwd,
      createdAt,
      pane: pane?.id ?? null,
      takesPrompts: Boolean(pane),
      agent: saved.agent,
      agentLabel: agents.labelOf(saved.agent),
      agentMark: agents.markOf(saved.agent),
      agentLacks: [],
      account: null,
      mode: null,
      machine: null,
    },
  };
}

/** The listed sessions: stored, and published whenever what people see of one changes. */
export class Sessions extends EventEmitter<{
  changed: [session: ListedSession, before: Session | null];
  unlisted: [ListedSession];
}> {
  readonly #core: Core;
  readonly #agents: Agents;
  readonly #entries = new Map<string, Entry>();

  constructor(core: Core, agents: Agents) {
    super();
    // Most features listen here, which is more than the 10 past which Node warns of a leak.
    this.setMaxListeners(MAX_LISTENERS);
    this.#core = core;
    this.#agents = agents;
    const rows = core.db
      .select()
      .from(sessions)
      .where(eq(sessions.listed, true))
      .orderBy(sessions.createdAt)
      .all();
    for (const row of rows) this.#entries.set(row.id, restore(row, agents));
    core.link.provide("sessions", () => this.list());
  }

  all(): ListedSession[] {
    return [...this.#entries.values()];
  }

  live(): ListedSession[] {
    return this.all().filter(({ ending }) => !ending);
  }

  list(): Session[] {
    return this.all().map(({ view }) => view);
  }

  find(id: string | null): ListedSession | undefined {
    return this.#entries.get(id ?? "");
  }

  get(id: string): ListedSession {
    const session = this.find(id);
    if (!session) throw new AppError("unknown_session");
    return session;
  }

  paneOf(id: string): PaneRef {
    return paneOf(this.get(id));
  }

  add(facts: Partial<Facts> & Pick<Facts, "cwd">, since = Date.now()): ListedSession {
    const id = newId();
    const view: Session = {
      ...READY,
      id,
      title: "",
      since,
      cwd: facts.cwd,
      pane: null,
      takesPrompts: false,
      agent: null,
      agentLabel: null,
      agentMark: null,
      agentLacks: [],
      account: null,
      mode: null,
      machine: null,
      createdAt: Date.now(),
    };
    const entry: Entry = { ...UNKNOWN, id, view, cwd: facts.cwd };
    this.#entries.set(id, entry);
    this.update(entry, facts, since);
    return entry;
  }

  /** `at` is when the change happened, and becomes `since` if the state changes with it. */
  update({ id }: Pick<ListedSession, "id">, facts: Partial<Facts>, at = Date.now()): void {
    const entry = this.#entries.get(id);
    if (!entry) return;
    const before = entry.saved ? entry.view : null;
    // A resumed conversation brings along the title that a person gave it.
    if (facts.conversationId && facts.conversationId !== entry.conversationId) {
      entry.name ??= this.givenTitle(facts.conversationId);
    }
    // The next agent in its pane must not inherit the trouble.
    Object.assign(entry, facts, facts.ending && { trouble: null });
    const { name, cwd, pane, process, conversationId, transcriptPath } = entry;
    const shown = stateOf(entry);
    const view: Session = {
      ...entry.view,
      ...shown,
      cwd,
      pane: pane?.id ?? null,
      takesPrompts: Boolean(pane) || (!entry.ending && this.#agents.needsNoTerminal(entry.agent)),
      agent: entry.agent,
      agentLabel: this.#agents.labelOf(entry.agent),
      agentMark: this.#agents.markOf(entry.agent),
      agentLacks: this.#agents.lackedBy(entry.agent),
      notCovered: entry.notCovered,
      mode: entry.mode,
      account: entry.account,
      title: oneLine(
        name || entry.summary || entry.firstPrompt || basename(cwd) || cwd,
        MAX_TITLE_CHARACTERS,
      ),
      since: shown.state === entry.view.state ? entry.view.since : at,
    };
    const row: SessionRow = { ...view, name, pane, process, conversationId, transcriptPath, listed: true };
    if (isDeepStrictEqual(row, entry.saved) && !entry.lackedRoom) return;
    const upsert = this.#core.db
      .insert(sessions)
      .values(row)
      .onConflictDoUpdate({ target: sessions.id, set: row });
    // On a full disk the new state is still published. The next update tries to store it again.
    entry.lackedRoom = !ifThereIsRoom(() => upsert.run());
    entry.saved = row;
    entry.view = view;
    if (!isDeepStrictEqual(view, before)) this.#core.link.put("sessions", view);
    this.emit("changed", entry, before);
  }

  end(session: ListedSession, why: string): void {
    if (!session.ending && !session.moving) this.update(session, { ending: why, status: null });
  }

  unlist(session: ListedSession): void {
    this.#core.db.update(sessions).set({ listed: false }).where(eq(sessions.id, session.id)).run();
    this.#entries.delete(session.id);
    this.#core.link.remove("sessions", session.id);
    this.emit("unlisted", session);
  }

  /** What a person called the latest session that had this conversation. */
  givenTitle(conversationId: string): string | null {
    const latest = this.#core.db
      .select({ name: sessions.name })
      .from(sessions)
      .where(eq(sessions.conversationId, conversationId))
      .orderBy(desc(sessions.createdAt));
    return latest.limit(1).get()?.name ?? null;
  }

  /** The folders of the latest sessions, newest first. */
  recentFolders(): string[] {
    const latest = this.#core.db
      .select({ cwd: sessions.cwd })
      .from(sessions)
      .orderBy(desc(sessions.createdAt));
    return [
      ...new Set(
        latest
          .limit(500)
          .all()
          .map(({ cwd }) => cwd),
      ),
    ];
  }
}
