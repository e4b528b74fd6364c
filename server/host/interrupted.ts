import { existsSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
import { eq, lt } from "drizzle-orm";
import type { Interrupted } from "../../shared/host/contract.ts";
import { INTERRUPTED_KEPT_MS, SHUTDOWN_MS } from "../../shared/host/limits.ts";
import { SETTLE_MS } from "../../shared/inbox/push/limits.ts";
import type { Notifier } from "../inbox/push/notifier.ts";
import { readTextIfExists } from "../platform/files.ts";
import { isGone } from "../platform/project-files.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { ListedSession } from "../sessions/sessions.ts";
import type { Core } from "../transport/core.ts";
import { interruptedSessions as table } from "./tables.ts";

/** When the last server stopped, if it shut down cleanly. Reading it deletes the record. */
function takeStopTime(core: Core): number {
  const path = join(core.home, "last-stop");
  const stoppedAt = Number(readTextIfExists(path));
  rmSync(path, { force: true });
  core.onStop(() => writeFile(path, String(Date.now())).catch(() => {}));
  return stoppedAt;
}

function endedByReboot(stored: ListedSession[], stoppedAt: number): Interrupted[] {
  const noticedAt = Date.now();
  const bootedAt = noticedAt - uptime() * 1000;
  return stored.flatMap(({ ending, conversationId, transcriptPath, view: { since, title, cwd } }) => {
    const wasOpen = since < bootedAt && (!ending || stoppedAt - since < SHUTDOWN_MS);
    // One in which nothing was ever said has no transcript, and nothing to resume.
    const hasHistory = conversationId && transcriptPath && existsSync(transcriptPath);
    return wasOpen && hasHistory ? [{ conversationId, title, cwd, noticedAt }] : [];
  });
}

/** Offers the sessions that a reboot ended. Call it before the reconciler has looked at the stored ones. */
export function offerInterrupted(
  core: Core,
  { sessions, reconciler }: SessionParts,
  notifier: Notifier,
): void {
  const { api, db } = core;
  const found = endedByReboot(sessions.all(), takeStopTime(core));
  if (found.length) db.insert(table).values(found).onConflictDoNothing().run();
  const offered = new Set(
    db
      .select()
      .from(table)
      .all()
      .map(({ conversationId }) => conversationId),
  );

  // However it was resumed, the offer has been taken.
  reconciler.on("looked", ({ conversationId: id }) => {
    if (id && offered.delete(id)) db.delete(table).where(eq(table.conversationId, id)).run();
  });

  api.handle("GET /api/interrupted", async () => {
    db.delete(table)
      .where(lt(table.noticedAt, Date.now() - INTERRUPTED_KEPT_MS))
      .run();
    const stored = db.select().from(table).all();
    const gone = await Promise.all(stored.map(({ cwd }) => isGone(cwd)));
    return { sessions: stored.filter((_, at) => !gone[at]) };
  });
  api.handle("DELETE /api/interrupted", () => {
    db.delete(table).run();
    return { ok: true };
  });

  notifier.later(SETTLE_MS, () => {
    const { length } = found.filter(({ conversationId }) => offered.has(conversationId));
    const body = `${length === 1 ? "1 session was" : `${length} sessions were`} open, and can be resumed.`;
    if (length)
      notifier.notify({
        topic: "waiting",
        title: "Your Mac restarted",
        body,
        discreet: body,
        path: "/resume",
      });
  });
}
