import { expect, test } from "vitest";
import { auditEntries } from "../../../server/access/audit/tables.ts";
import { pruneAuditedTitles } from "../../../server/inbox/history/audited-titles.ts";
import { DAY_MS } from "../../../server/transport/daily.ts";
import { memoryDatabase } from "../../support/database.ts";

test("an answer on another machine keeps its title in the home's audit log for as long as history is kept", () => {
  const db = memoryDatabase();
  const answer = { deviceName: "phone", route: "POST /api/inbox/:id/answer", outcome: "ok" };
  db.insert(auditEntries)
    .values([
      { ...answer, at: 9 * DAY_MS, detail: "allow · Bash: old · on laptop" },
      { ...answer, at: 11 * DAY_MS, detail: "allow · Bash: recent · on laptop" },
      { ...answer, at: 11 * DAY_MS, detail: "deny · Bash: pruned here" },
    ])
    .run();
  pruneAuditedTitles(db, 90, 100 * DAY_MS);
  const entries = db.select().from(auditEntries).orderBy(auditEntries.id).all();
  expect(entries.map(({ detail }) => detail)).toEqual([
    "allow · (deleted)",
    "allow · Bash: recent · on laptop",
    "deny · (deleted)",
  ]);
});
