import { machineOf, ownId } from "../../../shared/machines/ids.ts";
import type { PageReport } from "../../../shared/platform/contract.ts";
import type { Core } from "../../transport/core.ts";
import { PAGE_REPORT } from "./messages.ts";
import type { DeckParts } from "./parts.ts";

const LEFT: PageReport = { type: "attention", sessionId: null };

/** At the home. A session's owner decides what is pushed, so it must know what people watch from here. */
export function reportPagesToMachines({ link }: Core, { others }: DeckParts): void {
  /** The machine whose session each page shows. */
  const shown = new Map<string, string>();

  function tell(machine: string, page: string, report: PageReport | null): void {
    // A machine forgets the home's pages when the link drops, and a page in use soon reports again.
    if (others.isReady(machine)) others.ask(machine, PAGE_REPORT, { page, report }).catch(() => {});
  }

  link.presence.on("reported", (page, report) => {
    if (!report) shown.delete(page);
    if (report?.type !== "attention") {
      for (const { id } of others.ready()) tell(id, page, report);
      return;
    }
    const id = report.sessionId ?? "";
    const [before, owner] = [shown.get(page), machineOf(id)];
    if (before && before !== owner) tell(before, page, LEFT);
    if (!owner) return void shown.delete(page);
    shown.set(page, owner);
    tell(owner, page, { ...report, sessionId: ownId(id) });
  });
}

/** On a machine: the pages at its home count as its own do, for as long as the link is up. */
export function hearPagesAtHome({ link }: Core, { home, toHome }: DeckParts): void {
  const pages = new Set<string>();
  toHome.answer(PAGE_REPORT, ({ page, report }) => {
    const id = `home ${page}`;
    if (report) pages.add(id);
    else pages.delete(id);
    link.presence.hear(id, report);
    return { ok: true } as const;
  });
  home.on("down", () => {
    for (const id of pages) link.presence.hear(id, null);
    pages.clear();
  });
}
