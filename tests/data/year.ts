import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { auditEntries } from "../../server/access/audit/tables.ts";
import { cardForCall } from "../../server/agents/claude/calls/cards.ts";
import { entryFor } from "../../server/inbox/history/entry.ts";
import { history } from "../../server/inbox/history/tables.ts";
import { inboxItems } from "../../server/inbox/tables.ts";
import { openDatabase } from "../../server/platform/database.ts";
import { sessions } from "../../server/sessions/tables.ts";
import type { Item } from "../../shared/inbox/contract.ts";
import { ROOT } from "../support/sandbox.ts";

const YEAR_MS = 364 * 86_400_000;
const ITEMS_PER_SESSION = 25;

/** Writes a year of answered prompts, with their history, their audit entries and their sessions. */
export function addYearOfUse(dataDir: string, items: number): void {
  const db = openDatabase(dataDir, console.error, join(ROOT, "migrations"));
  const start = Date.now() - YEAR_MS;
  db.transaction(() => {
    for (let first = 0; first < items; first += ITEMS_PER_SESSION) {
      const [sessionId, since] = [`session-${first}`, Math.floor(start + (first / items) * YEAR_MS)];
      const about = {
        title: "Fix the checkout",
        cwd: `/Users/dev/app-${first % 40}`,
        since,
        createdAt: since,
      };
      db.insert(sessions)
        .values({ ...about, id: sessionId, state: "ended", reason: "Claude Code exited", listed: false })
        .run();
      const rows = Array.from({ length: ITEMS_PER_SESSION }, (_, at) => {
        const id = randomBytes(6).toString("hex");
        const input = {
          command: `npm test -- checkout/case-${first + at}.test.ts`,
          description: "Run the test",
        };
        const outcome = {
          answer: { decision: "allow" },
          deviceId: `phone-${at % 4}`,
          deviceName: "iPhone",
          delivery: "taken",
        };
        const life = {
          status: "answered",
          path: "direct",
          createdAt: since + at,
          endedAt: since + at + 9000,
          outcome,
        };
        return { id, sessionId, ...cardForCall({ tool: "Bash", input }, null), ...life } as Item;
      });
      db.insert(inboxItems)
        .values(rows.map((item) => ({ ...item, source: "hook", key: `${sessionId}/${item.id}` })))
        .run();
      db.insert(history)
        .values(rows.map((item) => entryFor(item, undefined)))
        .run();
      const route = "POST /api/inbox/:id/answer";
      const audited = rows.map(({ outcome, title }) => ({
        ...outcome,
        at: since,
        route,
        detail: title,
        outcome: "ok",
      }));
      db.insert(auditEntries).values(audited).run();
    }
  });
  db.$client.close();
}
