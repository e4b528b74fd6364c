import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import { PR_POLL_MS, PR_SETTLED_MS } from "../../shared/repo/limits.ts";
import type { RepoSummary } from "../../shared/repo/model.ts";
import type { Core } from "../core/core.ts";
import { findPlace } from "../git/place.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Sessions, Tracked } from "../sessions/sessions.ts";
import { Checkout } from "./checkout.ts";
import { SharedReading } from "./shared-reading.ts";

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

  constructor(core: Core, { sessions, hooks }: Tracking) {
    this.#core = core;
    this.#sessions = sessions;
    core.link.provide("repos", () => [...this.#published.values()]);
    for (const session of sessions.all()) void this.#follow(session);
    sessions.on("changed", (session, before) => session.cwd === before?.cwd || this.#follow(session));
    sessions.on("unlisted", ({ id }) => this.#drop(id));
    hooks.on("event", async ({ happening: { type } }, session) => {
      if (!session || (type !== "tool-ran" && type !== "stopped")) return;
      const checkout = await this.#follow(session);
      checkout?.changes.forget();
      // The agent may have pushed, or opened a pull request.
      if (type === "stopped") checkout?.pullRequest.forget();
    });
  }

  async of(sessionId: string): Promise<Checkout> {
    const checkout = await this.#follow(this.#sessions.get(sessionId));
    if (!checkout) throw new AppError("no_repo");
    return checkout;
  }

  /** Returns once the branches are read. Pull requests follow on the link. */
  async refresh(): Promise<void> {
    await Promise.all(this.#sessions.all().map((session) => this.#follow(session)));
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

  /** Looks afresh each time: a folder can become a repository, or stop being one. */
  async #follow({ id, cwd }: Tracked): Promise<Checkout | undefined> {
    const place = findPlace(cwd);
    if (!place || !this.#sessions.find(id)) return void this.#drop(id);
    const checkout: Checkout =
      this.#all().find((one) => one.place.root === place.root && one.place.gitDir === place.gitDir) ??
      new Checkout(place, () => this.#publish(checkout));
    this.#bySession.set(id, checkout);
    await checkout.readBranch();
    return checkout;
  }

  #publish(checkout: Checkout): void {
    const { summary } = checkout;
    for (const [id, its] of this.#bySession) {
      if (its !== checkout || isDeepStrictEqual({ id, ...summary }, this.#published.get(id))) continue;
      this.#published.set(id, { id, ...summary });
      this.#core.link.put("repos", { id, ...summary });
    }
  }

  #drop(id: string): void {
    this.#bySession.delete(id);
    if (this.#published.delete(id)) this.#core.link.remove("repos", id);
  }
}
