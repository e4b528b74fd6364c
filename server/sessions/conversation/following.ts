import { statSync } from "node:fs";
import { FOLLOW_EVERY_MS, RENEW_FOLLOW_MS } from "../../../shared/sessions/conversation/limits.ts";
import type { Link } from "../../transport/live-state.ts";

interface Followed {
  revision: number;
  askedAt: number;
  /** The size last seen of each transcript that was asked for: its own, and its subagents'. */
  sizes: Map<string, number>;
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

/**
 * Tells pages when a session has more to read, for as long as one keeps asking. With none, no
 * timer runs. Sizes are polled because a transcript's file and folder come only with its first prompt.
 */
export class Following {
  readonly #link: Link;
  readonly #sessions = new Map<string, Followed>();
  #timer: NodeJS.Timeout | undefined;

  constructor(link: Link) {
    this.#link = link;
    link.provide("followed", () => [...this.#sessions].map(([id, { revision }]) => ({ id, revision })));
  }

  /** Call this before reading the transcript, so that pages hear of anything written during the read. */
  follow(sessionId: string, path: string | null): void {
    const followed = this.#sessions.get(sessionId) ?? { revision: 0, askedAt: 0, sizes: new Map() };
    this.#sessions.set(sessionId, followed);
    followed.askedAt = Date.now();
    if (path && !followed.sizes.has(path)) followed.sizes.set(path, sizeOf(path));
    this.#timer ??= setInterval(() => this.#check(), FOLLOW_EVERY_MS);
  }

  changed(id: string): void {
    const followed = this.#sessions.get(id);
    if (followed) this.#link.put("followed", { id, revision: ++followed.revision });
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #check(): void {
    for (const [id, followed] of this.#sessions) {
      const sizes = new Map([...followed.sizes.keys()].map((path) => [path, sizeOf(path)]));
      if ([...sizes].some(([path, size]) => size !== followed.sizes.get(path))) this.changed(id);
      followed.sizes = sizes;
      if (Date.now() - followed.askedAt <= 2 * RENEW_FOLLOW_MS) continue;
      this.#sessions.delete(id);
      this.#link.remove("followed", id);
    }
    if (!this.#sessions.size) this.dispose();
  }
}
