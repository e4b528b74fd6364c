import { setTimeout as sleep } from "node:timers/promises";
import { type Database, openBackup } from "../platform/database.ts";
import { listBackups } from "../platform/database-copies.ts";
import type { Core } from "./core.ts";

/**
 * Deletes some of what is past its time, and says whether to call again. It also runs on backups,
 * so it may use only the tables and columns of the first release.
 */
export type Pruner = (db: Database, now: number) => boolean | undefined;

/** Start-up does not wait for old data to go. */
const FIRST_PRUNE_MS = 5000;
const PRUNE_EVERY_MS = 3_600_000;
/** Answers get through between two batches. */
const PRUNE_PAUSE_MS = 50;

async function prune(db: Database, pruners: Pruner[], signal: AbortSignal): Promise<void> {
  for (const pruneSome of pruners) {
    while (pruneSome(db, Date.now())) await sleep(PRUNE_PAUSE_MS, null, { signal });
  }
  // The journal still holds the pages as they were.
  db.$client.pragma("wal_checkpoint(TRUNCATE)");
}

/** Runs the pruners in order, hourly, on the database and on each backup of it. */
export function startRetention({ db, home, log, onStop }: Core, pruners: Pruner[]): void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const report = (err: unknown): void => {
    if (!signal.aborted) log.error({ err }, "old data could not be deleted");
  };

  async function pruneBackup(path: string): Promise<void> {
    const backup = openBackup(path);
    await prune(backup, pruners, signal).finally(() => backup.$client.close());
  }

  let timer = setTimeout(async function pruneAll(): Promise<void> {
    timer = setTimeout(pruneAll, PRUNE_EVERY_MS);
    await prune(db, pruners, signal).catch(report);
    for (const path of listBackups(home)) await pruneBackup(path).catch(report);
  }, FIRST_PRUNE_MS);
  onStop(() => {
    clearTimeout(timer);
    stopping.abort();
  });
}
