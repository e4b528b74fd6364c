import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { searchHistory, waitingByDay } from "../../../server/inbox/history/queries.ts";
import { pruneSome } from "../../../server/inbox/history/retention.ts";
import { history } from "../../../server/inbox/history/tables.ts";
import { inboxItems } from "../../../server/inbox/tables.ts";
import { DAY_MS } from "../../../server/transport/daily.ts";
import { MAX_HISTORY_ITEMS, MAX_SEARCH_CHARACTERS } from "../../../shared/inbox/history/limits.ts";
import { testSandbox } from "../../support/deck.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";
import { fill, openDatabaseIn, pastItem } from "./fill.ts";

const NOW = Date.now();

function databaseWith(items) {
  const home = mkdtempSync(join(tmpdir(), "pocketdeck-"));
  const db = openDatabaseIn(home);
  onTestFinished(() => {
    db.$client.close();
    rmSync(home, { recursive: true });
  });
  fill(db, items);
  return db;
}

test("a search pages through every match once, newest first, and takes its words as text", async () => {
  const items = Array.from({ length: 4100 }, (_, at) =>
    pastItem(String(at), `npm run something long -- ${at % 41 ? "plain" : 'CAFÉ 100%_"x"'}`, NOW),
  );
  const db = databaseWith(items);
  async function found(search: string) {
    const pages = [await searchHistory(db, { search })];
    for (let page = pages[0]; page.next; pages.push(page))
      page = await searchHistory(db, { search, before: page.next });
    return pages.flatMap(({ prompts }) => prompts.map(({ id }) => Number(id)));
  }
  const rare = Array.from({ length: 100 }, (_, at) => 41 * (99 - at));
  for (const search of [" café  iphone ", "%", '_"x"']) expect(await found(search)).toEqual(rare);
  expect(await found("")).toHaveLength(4100);
  for (const search of ["command", "denied", "' or 1=1 --"]) expect(await found(search)).toEqual([]);
  expect(await searchHistory(databaseWith([]), { search: "" })).toEqual({ prompts: [], next: null });
});

test("each way of ending is named, and a wait counts for the day it began on", async () => {
  const outcome = {
    answer: { answers: [{ picked: ["Red"], text: "or blue" }] },
    deviceName: "iPad",
    delivery: "unconfirmed",
  };
  const db = databaseWith([
    pastItem("a", "ls", NOW - 1, { status: "gone", outcome: null, endedAt: NOW + 4999 }),
    pastItem("b", "ls", NOW, { status: "answered-elsewhere", outcome: null }),
    pastItem("c", "ls", NOW, { kind: "question", outcome }),
  ]);
  expect((await searchHistory(db, { search: "" })).prompts).toMatchObject([
    { answer: "Answered, not confirmed", note: "Red, or blue", by: "iPad" },
    { answer: "Answered in the terminal", by: null },
    { answer: "Not answered", waitedMs: 5000 },
  ]);
  expect(waitingByDay(db, NOW).slice(-3)).toMatchObject([
    { waitedMs: 0, prompts: 0 },
    { waitedMs: 5000, prompts: 1 },
    { waitedMs: 2000, prompts: 2 },
  ]);
});

test("past the most that are kept, the oldest go early", () => {
  const db = databaseWith(["a", "b", "c"].map((id) => pastItem(id, "ls", NOW)));
  db.update(history)
    .set({ position: MAX_HISTORY_ITEMS + 1 })
    .where(eq(history.id, "c"))
    .run();
  expect([pruneSome(db, 90, NOW), pruneSome(db, 90, NOW)]).toEqual([true, false]);
  expect(db.select({ id: inboxItems.id }).from(inboxItems).all()).toEqual([{ id: "b" }, { id: "c" }]);
});

test("the server deletes what ended before historyDays, and never what still waits", async () => {
  const sandbox = await testSandbox();
  mkdirSync(sandbox.dataDir, { recursive: true });
  sandbox.write(join(sandbox.dataDir, "config.json"), '{"historyDays": 7}');
  const old = NOW - 8 * DAY_MS;
  const db = openDatabaseIn(sandbox.dataDir);
  fill(db, [
    pastItem("waiting", "ls", old, { status: "pending", source: "other", endedAt: null, outcome: null }),
    pastItem("slow", "ls", old, { endedAt: NOW - 6 * DAY_MS }),
    ...Array.from({ length: 250 }, (_, at) => pastItem(`old${at}`, "ls", old)),
  ]);
  db.$client.close();
  const phone = await (await startServer(sandbox)).pair();
  await until(async () => (await phone.get("/api/history")).body.prompts.length === 1);
  expect((await phone.get("/api/history")).body).toMatchObject({ prompts: [{ id: "slow" }], keptDays: 7 });
  expect((await phone.get("/api/inbox/old0")).status).toBe(404);
  expect(await phone.inbox()).toMatchObject([{ id: "waiting" }]);
  const search = (length: number) => phone.get(`/api/history?search=${"x".repeat(length)}`);
  expect((await search(MAX_SEARCH_CHARACTERS)).status).toBe(200);
  expect((await search(MAX_SEARCH_CHARACTERS + 1)).status).toBe(400);
});
