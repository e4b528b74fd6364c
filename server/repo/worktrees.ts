import { join, relative } from "node:path";
import { eq } from "drizzle-orm";
import { AppError } from "../../shared/errors.ts";
import type { NewWorktree } from "../../shared/repo/contract.ts";
import type { WorktreeOffer } from "../../shared/repo/model.ts";
import type { Core } from "../core/core.ts";
import { newId } from "../core/ids.ts";
import { Git } from "../git/git.ts";
import { findPlace } from "../git/place.ts";
import { branchIfClean, ensureWorktree, removeWorktree } from "../git/worktree.ts";
import type { Tracking } from "../sessions/index.ts";
import { isFolder, resolveFolder } from "../sessions/launch.ts";
import type { Tracked } from "../sessions/sessions.ts";
import { isWithin } from "./paths.ts";
import { worktrees } from "./tables.ts";

type Row = typeof worktrees.$inferSelect;

function offerOf({ id, branch, offeredAfter }: Row): WorktreeOffer[] {
  return offeredAfter ? [{ id, branch, sessionId: offeredAfter }] : [];
}

/** Starts sessions in worktrees of their own, and offers to remove one that is left clean. */
export class Worktrees {
  readonly #core: Core;
  readonly #tracking: Tracking;

  constructor(core: Core, tracking: Tracking) {
    this.#core = core;
    this.#tracking = tracking;
    for (const { id, path } of this.#rows()) if (!isFolder(path)) this.forget(id);
    core.link.provide("worktreeOffers", () => this.#rows().flatMap(offerOf));
    tracking.sessions.on("changed", (session, before) => {
      if (!before || (before.state === "ended") !== Boolean(session.ending)) void this.#reconsider(session);
    });
  }

  /** A session asked for in a subfolder starts in the same subfolder of the worktree. */
  async start({ cwd, branch, command }: NewWorktree): Promise<Tracked> {
    const folder = resolveFolder(cwd);
    const place = findPlace(folder);
    if (!place) throw new AppError("no_repo");
    const path = resolveFolder(await ensureWorktree(await Git.open(place), branch));
    this.#core.db.insert(worktrees).values({ id: newId(), path, branch }).onConflictDoNothing().run();
    const inside = join(path, relative(place.root, folder));
    return this.#tracking.launch({ cwd: isFolder(inside) ? inside : path, command });
  }

  async remove(id: string): Promise<void> {
    const row = this.#rows().find((one) => one.id === id);
    if (!row) throw new AppError("no_worktree");
    if (isFolder(row.path)) {
      const removable = await this.#removable(row);
      if (!removable) throw new AppError("worktree_in_use");
      await removeWorktree(removable.git);
    }
    this.forget(id);
  }

  forget(id: string): void {
    this.#core.db.delete(worktrees).where(eq(worktrees.id, id)).run();
    this.#core.link.remove("worktreeOffers", id);
  }

  #rows(): Row[] {
    return this.#core.db.select().from(worktrees).all();
  }

  async #removable({ path }: Row): Promise<{ git: Git; branch: string } | undefined> {
    const inUse = (): boolean => this.#tracking.sessions.live().some(({ cwd }) => isWithin(path, cwd));
    const place = findPlace(path);
    if (place?.root !== path || inUse()) return undefined;
    const git = await Git.open(place);
    const branch = await branchIfClean(git);
    return branch && !inUse() ? { git, branch } : undefined;
  }

  async #reconsider({ id, cwd }: Tracked): Promise<void> {
    const row = this.#rows().find(({ path }) => isWithin(path, cwd));
    if (!row) return;
    if (!isFolder(row.path)) return this.forget(row.id);
    const removable = await this.#removable(row);
    this.#save({ ...row, branch: removable?.branch ?? row.branch, offeredAfter: removable ? id : null });
  }

  #save(row: Row): void {
    const saved = this.#core.db.update(worktrees).set(row).where(eq(worktrees.id, row.id)).returning().all();
    const [offer] = saved.flatMap(offerOf);
    if (offer) this.#core.link.put("worktreeOffers", offer);
    else this.#core.link.remove("worktreeOffers", row.id);
  }
}
