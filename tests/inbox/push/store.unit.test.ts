import { expect, test } from "vitest";
import { PushStore, WAS_LOCKED } from "../../../server/inbox/push/store.ts";
import { memoryDatabase } from "../../support/database.ts";

test("a push that a lock held back is still owed, and one that was sent or not wanted is not", () => {
  const db = memoryDatabase();
  db.$client.pragma("foreign_keys = OFF");
  const store = new PushStore(db);
  store.prefer("phone", {});
  const isToldAfter = (itemId, outcome, explanation) => {
    store.record({ deviceId: "phone", itemId, title: "Bash: ls", outcome, explanation });
    return store.wasTold("phone", itemId);
  };
  expect(isToldAfter("a", "skipped", WAS_LOCKED)).toBe(false);
  expect(isToldAfter("a", "sent", "The push service took it.")).toBe(true);
  expect(isToldAfter("b", "skipped", "This device has these turned off.")).toBe(true);
});
