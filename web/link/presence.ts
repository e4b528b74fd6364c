import { AT_DESK_MS } from "../../shared/core/limits.ts";
import { onEvent } from "../ui/events.ts";
import { isDesktop } from "../ui/platform.ts";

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
