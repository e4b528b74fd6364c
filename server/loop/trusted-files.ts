import { existsSync, lstatSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { and, eq, inArray } from "drizzle-orm";
import type { Database } from "../platform/database.ts";
import { busPath, readBusFile, writeBusFile } from "./bus.ts";
import type { Ledger } from "./ledger.ts";
import { loopFiles, loops, type Texts } from "./tables.ts";

type LoopRow = typeof loops.$inferSelect;

/** When a file last changed, by ctime, which a program cannot set. For a deleted file, its folder's. */
function changeTimes(path: string): number[] {
  const times = [lstatSync, statSync].flatMap((stat) => stat(path, { throwIfNoEntry: false })?.ctimeMs ?? []);
  return times.length ? times : changeTimes(dirname(path));
}

/**
 * The files that steer a loop. A role runs as the same user and can write them, so the runner acts on its own
 * copies, and accepts an edit only if no role of any loop was running when it was made.
 */
export class TrustedFiles {
  readonly repo: string;
  readonly #id: string;
  readonly #db: Database;
  readonly #ledger: Ledger;

  constructor({ id, repo }: LoopRow, db: Database, ledger: Ledger) {
    this.repo = repo;
    this.#id = id;
    this.#db = db;
    this.#ledger = ledger;
  }

  read(path: string): string | null {
    const condition = and(eq(loopFiles.loopId, this.#id), eq(loopFiles.path, path));
    return this.#db.select().from(loopFiles).where(condition).get()?.text ?? null;
  }

  /** The file on disk, unless a role may have changed it. Then the trusted copy. */
  readLatest(path: string): string | null {
    const [onDisk, trusted] = [readBusFile(this.repo, path), this.read(path)];
    return this.mayBeByRole(path) ? (trusted ?? onDisk) : (onDisk ?? trusted);
  }

  paths(): string[] {
    const query = this.#db.select({ path: loopFiles.path }).from(loopFiles);
    return query
      .where(eq(loopFiles.loopId, this.#id))
      .all()
      .map(({ path }) => path);
  }

  /** Drops the copies of a ticket's documents. The files stay. */
  forgetTicket(ticket: string): void {
    const paths = this.paths().filter((path) => path.startsWith(`tickets/${ticket}/`));
    this.#db
      .delete(loopFiles)
      .where(and(eq(loopFiles.loopId, this.#id), inArray(loopFiles.path, paths)))
      .run();
  }

  write(path: string, text: string | null): void {
    writeBusFile(this.repo, path, text);
    // Kept as it will read back from the file, which drops a BOM and replaces a lone surrogate.
    this.trust(path, readBusFile(this.repo, path));
  }

  trust(path: string, text: string | null): void {
    const target = [loopFiles.loopId, loopFiles.path];
    const row = { loopId: this.#id, path, text };
    this.#db.insert(loopFiles).values(row).onConflictDoUpdate({ target, set: { text } }).run();
  }

  /**
   * Whether the file last changed during a run. Call it after reading the file, or a write in between is
   * missed.
   */
  mayBeByRole(path: string): boolean {
    // A deletion has no reliable time, since the runner's own writes also change the folder. So assume the
    // worst.
    if (this.#ledger.open(this.#id) && !existsSync(busPath(this.repo, path))) return true;
    return changeTimes(busPath(this.repo, path)).some(
      (time) => this.#ledger.runningAt(Math.floor(time)).length,
    );
  }

  /** Accepts a person's edits, and returns those that a role may have made. */
  review(paths: string[]): Texts {
    const doubtful: Texts = {};
    for (const path of paths) {
      const text = readBusFile(this.repo, path);
      if (text === this.read(path)) continue;
      if (this.mayBeByRole(path)) doubtful[path] = text;
      else this.trust(path, text);
    }
    return doubtful;
  }

  get doubted(): LoopRow["doubted"] {
    return this.#db.select().from(loops).where(eq(loops.id, this.#id)).get()?.doubted ?? null;
  }

  set doubted(doubted: LoopRow["doubted"]) {
    this.#db.update(loops).set({ doubted }).where(eq(loops.id, this.#id)).run();
  }
}
