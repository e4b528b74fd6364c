import { createEffect, createSignal, on, onCleanup } from "solid-js";
import { ATTENTION_EVERY_MS } from "../../shared/inbox/limits.ts";
import { AT_DESK_MS } from "../../shared/platform/limits.ts";
import { onEvent } from "../ui/events.ts";
import { isDesktop } from "../ui/platform.ts";
import { may } from "./device.ts";

const REPORT_EVERY_MS = AT_DESK_MS / 6;

/** Someone at the desk delays pushes, so a phone never reports: it would delay its own. */
export function reportPresence(report: (atDesk: boolean) => void): void {
  if (!isDesktop()) return;
  let reportedAt = 0;
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    onEvent(window, type, ({ isTrusted }) => {
      if (!isTrusted || Date.now() - reportedAt < REPORT_EVERY_MS) return;
      reportedAt = Date.now();
      report(true);
    });
  }
  onEvent(document, "visibilitychange", () => {
    if (!document.hidden) return;
    reportedAt = 0;
    report(false);
  });
}

const [shownSession, setShownSession] = createSignal<string | null>(null);

/** Names the session that the page now shows, for as long as the caller lives. */
export function showsSession(id: () => string | undefined): void {
  createEffect(() => {
    const shown = id();
    if (!shown) return;
    setShownSession(shown);
    onCleanup(() => setShownSession((current) => (current === shown ? null : current)));
  });
}

/** A turn that a person watches end is not pushed. A page that is merely open watches nothing. */
export function reportAttention(report: (sessionId: string | null) => void): void {
  let reportedAt = 0;
  function leave(): void {
    if (reportedAt) report(null);
    reportedAt = 0;
  }
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    onEvent(window, type, ({ isTrusted }) => {
      if (!isTrusted || !shownSession() || !may("approve") || Date.now() - reportedAt < ATTENTION_EVERY_MS)
        return;
      reportedAt = Date.now();
      report(shownSession());
    });
  }
  onEvent(document, "visibilitychange", () => document.hidden && leave());
  createEffect(on(shownSession, leave));
}
