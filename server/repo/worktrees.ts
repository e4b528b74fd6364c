import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { AppError } from "../../shared/errors.ts";
import type { NewWorktree } from "../../shared/repo/contract.ts";
import type { WorktreeOffer } from "../../shared/repo/model.ts";
import { newId } from "../platform/ids.ts";
import type { Note } from "../platform/kept-copy.ts";
import { isGone } from "../platform/project-files.ts";
import { Queue } from "../platform/queue.ts";
import { SharedReading } from "../platform/shared-reading.ts";
import type { SessionParts } from "../sessions/index.ts";
import { resolveFolder } from "../sessions/launch.ts";
import type { ListedSession } from "../sessions/sessions.ts";
import type { Core } from "../transport/core.ts";
import { Git } from "./git/git.ts";
import { findPlace } from "./git/place.ts";
import { readChanges } from "./git/status.ts";
import {
  ensureWorktree,
  mainWorktree,
  pathsOutsideGit,
  removeWorktree,
  restoreWorktree,
} from "./git/worktree.ts";
import { isWithin } from "./paths.ts";
import { worktrees } from "./tables.ts";

type Row = typeof worktrees.$inferSelect;
type Standing = { obstacle: string } | { obstacle: null; git: Git; branch: string; commit: string };

const Removed = z.object({ main: z.string(), branch: z.string(), commit: z.string() });

/** What a worktree's removal needs to know of the loops. */
export interface OpenTickets {
  openTicketIn(folder: string): string | undefined;
}

/** Starts sessions in worktrees of their own. Of one that is left unused, it offers the removal or says why not. */
export class Worktrees {
  /** Looks at each unused one again. */
  readonly refresh = new SharedReading(() => Promise.all(this.#rows().map(({ id }) => this.#reconsider(id))));
  readonly #core: Core;
  readonly #sessionParts: SessionParts;
  readonly #loops: OpenTickets;
  readonly #offers = new Map<string, WorktreeOffer>();
  /** By the worktree's id, so that an older look never replaces a newer one, or lands amid a removal. */
  readonly #queues = new Map<string, Queue>();

  constructor(core: Core, sessionParts: SessionParts, loops: OpenTickets) {
    this.#core = core;
    this.#sessionParts = sessionParts;
    this.#loops = loops;
    core.link.provide("worktreeOffers", () => [...this.#offers.values()]);
    core.undo.define("worktree", { before: (note) => this.#restore(note), after: () => this.refresh.get() });
    sessionParts.sessions.on("changed", (session, before) => {
      if (before && (before.state === "ended") === Boolean(session.ending) && before.cwd === session.cwd)
        return;
      const folders = [session.cwd, before?.cwd ?? session.cwd];
      for (const { id, path } of this.#rows()) {
        if (folders.some((folder) => isWithin(path, folder))) void this.#reconsider(id, session.id);
      }
    });
    void this.refresh.get();
  }

  /** A session asked for in a subfolder starts in the same subfolder of the worktree. */
  async start({ cwd, branch, ...choices }: NewWorktree): Promise<ListedSession> {
    const folder = await resolveFolder(cwd);
    const place = await findPlace(folder);
    if (!place) throw new AppError("no_repo");
    const path = await resolveFolder(await ensureWorktree(await Git.open(place), branch));
    const inside = join(path, relative(place.root, folder));
    const start = (await isGone(inside)) ? path : inside;
    return this.#inTurn(this.#remember(path, branch), () =>
      this.#sessionParts.launch({ ...choices, cwd: start }),
    );
  }

  /** Returns the id that undoes it, or null if somebody had removed it already. */
  remove(id: string): Promise<string | null> {
    return this.#inTurn(id, async () => {
      const row = this.#row(id);
      if (!row) throw new AppError("no_worktree");
      const undo = (await isGone(row.path)) ? null : await this.#keepAndRemove(row);
      this.forget(id);
      return undo;
    });
  }

  forget(id: string): void {
    this.#core.db.delete(worktrees).where(eq(worktrees.id, id)).run();
    this.#queues.delete(id);
    this.#withdraw(id);
  }

  async #keepAndRemove(row: Row): Promise<string> {
    const standing = await this.#standing(row.path);
    if (standing.obstacle !== null) {
      this.#offer(row, standing);
      throw new AppError("worktree_in_use", `It was not removed. ${standing.obstacle}`);
    }
    const { git, branch, commit } = standing;
    const details = { main: await mainWorktree(git), branch, commit };
    const change = { kind: "worktree", title: `Removed the worktree of ${branch}`, root: row.path, details };
    const paths = await pathsOutsideGit(git);
    return this.#core.undo.keep({ ...change, paths, deletes: true }, () => removeWorktree(git));
  }

  async #restore(note: Note): Promise<void> {
    const { main, branch, commit } = Removed.parse(note);
    const place = await findPlace(main);
    if (!place) throw new AppError("folder_gone", "The repository that this worktree belonged to is gone.");
    await restoreWorktree(await Git.open(place), { path: note.root, branch, commit });
    this.#remember(note.root, branch);
  }

  #remember(path: string, branch: string): string {
    const insert = this.#core.db.insert(worktrees).values({ id: newId(), path, branch });
    return insert.onConflictDoUpdate({ target: worktrees.path, set: { branch } }).returning().get().id;
  }

  #rows(): Row[] {
    return this.#core.db.select().from(worktrees).all();
  }

  #row(id: string): Row | undefined {
    return this.#core.db.select().from(worktrees).where(eq(worktrees.id, id)).get();
  }

  #inTurn<T>(id: string, work: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(id) ?? new Queue();
    if (this.#row(id)) this.#queues.set(id, queue);
    return queue.run(work);
  }

  #hasSession(path: string): boolean {
    return this.#sessionParts.sessions.live().some(({ cwd }) => isWithin(path, cwd));
  }

  async #standing(path: string): Promise<Standing> {
    const place = await findPlace(path);
    if (place?.root !== path) return { obstacle: "git no longer knows it as a worktree." };
    const git = await Git.open(place);
    const { files, folded, operation, branch, head } = await readChanges(git);
    const ticket = this.#loops.openTicketIn(path);
    if (this.#hasSession(path)) return { obstacle: "A session is running in it." };
    if (ticket) return { obstacle: `A loop has not finished the ticket ${ticket} in it.` };
    if (operation) return { obstacle: `A ${operation} is in progress in it.` };
    if (files.length || folded.length) return { obstacle: "It has uncommitted changes." };
    if (!branch || !head) return { obstacle: "It is on no branch, so its commits could be lost." };
    return { obstacle: null, git, branch, commit: head };
  }

  #reconsider(id: string, lastSessionId?: string): Promise<void> {
    return this.#inTurn(id, async () => {
      const row = this.#row(id);
      if (!row) return;
      if (this.#hasSession(row.path)) return this.#withdraw(id);
      if (await isGone(row.path)) return this.forget(id);
      const offeredAfter = lastSessionId ?? row.offeredAfter;
      if (offeredAfter !== row.offeredAfter) {
        this.#core.db.update(worktrees).set({ offeredAfter }).where(eq(worktrees.id, id)).run();
      }
      const unknown = { obstacle: "Its folder cannot be read just now." };
      this.#offer({ ...row, offeredAfter }, await this.#standing(row.path).catch(() => unknown));
    });
  }

  #offer({ id, path, branch, offeredAfter }: Row, standing: Standing): void {
    // Keep may have been chosen, or a session started, while git was asked.
    if (!this.#row(id) || this.#hasSession(path)) {
      this.#withdraw(id);
      return;
    }
    const { obstacle } = standing;
    const offer = {
      id,
      path,
      sessionId: offeredAfter,
      obstacle,
      branch: obstacle === null ? standing.branch : branch,
    };
    if (isDeepStrictEqual(offer, this.#offers.get(id))) return;
    this.#offers.set(id, offer);
    this.#core.link.put("worktreeOffers", offer);
  }

  #withdraw(id: string): void {
    if (this.#offers.delete(id)) this.#core.link.remove("worktreeOffers", id);
  }
}
