import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { DEFAULT_HISTORY_DAYS } from "../../shared/inbox/history/limits.ts";
import { ENDED_KEPT_MS } from "../../shared/sessions/limits.ts";
import { testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";
import { countRows } from "./fixture.ts";
import { addYearOfUse } from "./year.ts";

test("a running server cuts a year of sessions and prompts back to their retention", async () => {
  const sandbox = await testSandbox();
  mkdirSync(sandbox.dataDir);
  // One session of 25 prompts for each week, the last of them a week ago.
  addYearOfUse(sandbox.dataDir, 52 * 25);
  await startServer(sandbox);
  const weeksIn = (days: number) => Math.floor(days / 7);
  const prompts = 25 * weeksIn(DEFAULT_HISTORY_DAYS);
  await expect
    .poll(() => countRows(sandbox.dataDir), { interval: 500 })
    .toMatchObject({ sessions: weeksIn(ENDED_KEPT_MS / 86_400_000), inbox_items: prompts, history: prompts });
});
