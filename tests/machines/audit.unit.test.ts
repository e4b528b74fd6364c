import { EventEmitter } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startAudit } from "../../server/access/audit/index.ts";
import { auditEntries } from "../../server/access/audit/tables.ts";
import { MAX_AUDIT_DETAIL_CHARACTERS } from "../../shared/access/limits.ts";
import { memoryDatabase } from "../support/database.ts";

test("the home's audit log names the machine, however long or short the rest of the entry is", () => {
  const db = memoryDatabase();
  const api = Object.assign(new EventEmitter(), { handle() {} });
  startAudit({ api, db, onStop: (stop) => onTestFinished(stop) }, () => undefined);
  const call = { params: {}, machine: { name: "laptop" } };
  const query = { path: "deep/".repeat(MAX_AUDIT_DETAIL_CHARACTERS) };
  api.emit("began", { ...call, key: "PUT /api/file", input: { query } });
  api.emit("began", { ...call, key: "DELETE /api/interrupted" });
  const [long, short] = db.select().from(auditEntries).orderBy(auditEntries.id).all();
  expect(long.detail).toMatch(/^deep\/.*… · on laptop$/);
  expect([long.detail.length, short.detail]).toEqual([MAX_AUDIT_DETAIL_CHARACTERS, "on laptop"]);
});
