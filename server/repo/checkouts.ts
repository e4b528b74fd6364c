import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import { PR_POLL_MS, PR_SETTLED_MS } from "../../shared/repo/limits.ts";
import type { RepoSummary } from "../../shared/repo/model.ts";
import { isBlocked, isGone } from "../platform/project-files.ts";
import { SharedReading } from "../platform/shared-reading.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { ListedSession, Sessions } from "../sessions/sessions.ts";
import type { Core } from "../transport/core.ts";
import { Checkout } from "./checkout.ts";
import { findPlace, type Place } from "./git/place.ts";

/** Above 1 when its pull request is due to be looked up again. */
function overdue({ lastLookup: { pr, problem }, pullRequest }: Checkout): number {
  if (problem?.kind === "not-github" || problem?.kind === "no-branch") return 0;
  const running = pr?.checks.some(({ state }) => state === "pending");
  return pullRequest.ageMs / (running ? PR_POLL_MS : PR_SETTLED_MS);
}

/** Knows each session's working tree, and publishes its summary. It has no timer: pages ask. */
export class Checkouts {
  readonly #core: Core;
  readonly #sessions: Sessions;
  readonly #bySession = new Map<string, Checkout>();
  readonly #published = new Map<string, RepoSummary>();
  readonly #newLookups = new SharedReading(() => this.#lookUpNew());
  readonly #repeatLookup = new SharedReading(() => this.#lookUpMostOverdue());

  constructor(core: Core, { sessions, events }: SessionParts) {
    this.#core = core;
    this.#sessions = sessions;
    core.link.provide("repos", () => [...this.#published.values()]);
    for (const session of sessions.all()) void this.#tryToFollow(session);
    sessions.on("changed", (session, before) => session.cwd === before?.cwd || this.#tryToFollow(session));
    sessions.on("unlisted", ({ id }) => this.#drop(id));
    events.on("event", async ({ happening: { type } }, session) => {
      if (!session || (type !== "tool-ran" && type !== "stopped")) return;
      const checkout = await this.#tryToFollow(session);
      checkout?.changes.forget();
      // The agent may have pushed, or opened a pull request.
      if (type === "stopped") checkout?.pullRequest.forget();
    });
  }

  async of(sessionId: string): Promise<Checkout> {
    const session = this.#sessions.get(sessionId);
    const checkout = await this.#follow(session);
    if (!checkout) throw new AppError((await isGone(session.cwd)) ? "folder_gone" : "no_repo");
    return checkout;
  }

  /** By its root, which outlasts any session, and stays put when an agent moves to another tree. */
  async at(root: string): Promise<Checkout> {
    const place = isAbsolute(root) ? await findPlace(root) : undefined;
    if (place?.root !== root) throw new AppError((await isGone(root)) ? "folder_gone" : "no_repo");
    return this.#checkoutOf(place);
  }

  /** Returns once the branches are read. Pull requests follow on the link. */
  async refresh(): Promise<void> {
    await Promise.all(this.#sessions.all().map((session) => this.#tryToFollow(session)));
    void this.#newLookups.get();
    void this.#repeatLookup.get(PR_POLL_MS);
  }

  #all(): Checkout[] {
    return [...new Set(this.#bySession.values())];
  }

  async #lookUpNew(): Promise<void> {
    for (const { pullRequest } of this.#all()) await pullRequest.get(Infinity).catch(() => {});
  }

  /** Only one, so that the cost at rest does not grow with the sessions. */
  async #lookUpMostOverdue(): Promise<void> {
    const known = this.#all().filter(({ pullRequest }) => Number.isFinite(pullRequest.ageMs));
    const [first] = known.filter((one) => overdue(one) >= 1).sort((a, b) => overdue(b) - overdue(a));
    await first?.pullRequest.get().catch(() => {});
  }

  #checkoutOf(place: Place): Checkout {
    const checkout: Checkout =
      this.#all().find((one) => one.place.root === place.root && one.place.gitDir === place.gitDir) ??
      new Checkout(place, () => this.#publish(checkout));
    return checkout;
  }

  /** Looks afresh each time: a folder can become a repository, or stop being one. */
  async #follow(session: ListedSession): Promise<Checkout | undefined> {
    const { id, cwd } = session;
    const place = await findPlace(cwd);
    if (session.cwd !== cwd) return this.#follow(session);
    if (!place || !this.#sessions.find(id)) return void this.#drop(id);
    const checkout = this.#checkoutOf(place);
    this.#bySession.set(id, checkout);
    await checkout.readBranch();
    return checkout;
  }

  /** A folder that does not respond is told of on its own sessions' rows. */
  #tryToFollow(session: ListedSession): Promise<Checkout | undefined> {
    return this.#follow(session).catch((error) => {
      if (!isBlocked(error)) throw error;
      if (this.#sessions.find(session.id))
        this.#put({ id: session.id, branch: null, pr: null, blocked: true });
      return undefined;
    });
  }

  #publish(checkout: Checkout): void {
    for (const [id, its] of this.#bySession) if (its === checkout) this.#put({ id, ...checkout.summary });
  }

  #put(summary: RepoSummary): void {
    if (isDeepStrictEqual(summary, this.#published.get(summary.id))) return;
    this.#published.set(summary.id, summary);
    this.#core.link.put("repos", summary);
  }

  #drop(id: string): void {
    this.#bySession.delete(id);
    if (this.#published.delete(id)) this.#core.link.remove("repos", id);
  }
}
