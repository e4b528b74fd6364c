import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { ReplyPool } from "../../../server/inbox/push/reply-pool.ts";
import { GATHER_REPLIES_MS } from "../../../shared/inbox/push/limits.ts";

test("replies that come together are one push, and the next waits only while those are unanswered", () => {
  const waiting = new Set<string>();
  const pushed: string[][] = [];
  const timers: { delayMs: number; work(): unknown }[] = [];
  const pool = new ReplyPool({
    later: (delayMs, work) => void timers.push({ delayMs, work }),
    notifyAsOne: (notices) => void pushed.push(notices.map(({ title }) => title)),
  });
  function add(title: string) {
    waiting.add(title);
    pool.add({
      topic: "finished",
      title,
      body: "",
      discreet: "",
      path: "",
      stillTrue: () => waiting.has(title),
    });
  }

  for (const title of ["a", "b", "c"]) add(title);
  waiting.delete("b");
  timers[0].work();
  add("d");
  timers[1].work();
  waiting.clear();
  add("e");
  expect(pushed).toEqual([["a", "c"], ["d"]]);
  expect(timers.map(({ delayMs }) => delayMs > GATHER_REPLIES_MS)).toEqual([false, true, false]);
});

test("a device that once changed another preference gets replies and failures, and keeps that choice", () => {
  const stored = { waiting: false, finished: false, error: false, hideDetails: true };
  const db = new Sqlite(":memory:").exec("CREATE TABLE push_targets (preferences text)");
  db.prepare("INSERT INTO push_targets VALUES (?)").run(JSON.stringify(stored));
  db.exec(
    readFileSync(join(import.meta.dirname, "../../../migrations/0002_push_replies_by_default.sql"), "utf8"),
  );
  const kept = db.prepare("SELECT preferences FROM push_targets").pluck().get() as string;
  expect(JSON.parse(kept)).toEqual({ waiting: false, hideDetails: true });
});
