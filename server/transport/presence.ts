import { EventEmitter } from "node:events";
import type { PageReport } from "../../shared/platform/contract.ts";
import { AT_DESK_MS } from "../../shared/platform/limits.ts";
import { steadyNow } from "../platform/clock.ts";

interface Page {
  lastInputAt: number;
  /** The session that it shows, and when a person last used it there. */
  touched?: { sessionId: string | null; at: number };
}

interface Events {
  touched: [sessionId: string];
  /** With no report, the page has closed. */
  reported: [page: string, report: PageReport | null];
}

/** What people are doing in the open pages, here or at this machine's home. */
export class Presence extends EventEmitter<Events> {
  readonly #pages = new Map<string, Page>();

  /** Null is for a page that has closed. */
  hear(id: string, report: PageReport | null): void {
    if (!report) {
      if (this.#pages.delete(id)) this.emit("reported", id, null);
      return;
    }
    const page = this.#pages.get(id) ?? { lastInputAt: 0 };
    this.#pages.set(id, page);
    if (report.type === "presence") page.lastInputAt = report.atDesk ? steadyNow() : 0;
    else {
      page.touched = { sessionId: report.sessionId, at: steadyNow() };
      if (report.sessionId) this.emit("touched", report.sessionId);
    }
    this.emit("reported", id, report);
  }

  /** A page that is merely open does not count: it takes recent input. */
  someoneAtPage(): boolean {
    return [...this.#pages.values()].some((page) => steadyNow() - page.lastInputAt < AT_DESK_MS);
  }

  /** When a person last used the session in a page that still shows it, by the steady clock; or 0. */
  touchedAt(sessionId: string): number {
    const times = [...this.#pages.values()].map(({ touched }) =>
      touched?.sessionId === sessionId ? touched.at : 0,
    );
    return Math.max(0, ...times);
  }
}
