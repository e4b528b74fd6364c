import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../shared/errors.ts";
import { MAX_TODO_LISTS, RESUMABLE_MS, TODO_LOCK_WAIT_MS } from "../../shared/todos/limits.ts";
import { errorCode, readTextIfExists } from "../platform/files.ts";
import { tryLock } from "../platform/lock.ts";
import type { Step } from "./edits.ts";
import type { Sweep } from "./mirror/plan.ts";

export interface StoredList {
  id: string;
  /** An emptied list is kept, so that a tool's older record does not bring its steps back. */
  steps: Step[];
  omitted: number;
  project: string;
  /** The agent's process. The list ends when it exits. */
  pid: number | null;
  /** Set once the server has seen the list's session. */
  sessionId: string | null;
  /** From the command's `CC_TODO_LIST`. Null leaves the choice to the server. */
  listName: string | null;
  createdAt: number;
  updatedAt: number;
}

export function emptyList(id: string, cwd: string, createdAt = Date.now()): StoredList {
  const unknown = { pid: null, sessionId: null, listName: null };
  return { id, steps: [], omitted: 0, project: basename(cwd) || cwd, createdAt, updatedAt: 0, ...unknown };
}

// Not validated: we wrote these files, and loading zod would slow every `pocketdeck todo`.
function load<T>(path: string): T | undefined {
  const text = readTextIfExists(path);
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function save(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, JSON.stringify(value), { mode: 0o600 });
}

function idsIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => basename(name, ".json"));
}

/**
 * One file for each list, shared by the command and the server, so that neither needs the other.
 * Reading needs no lock. Every change to a list belongs inside `locked`.
 */
export class TodoStore {
  readonly folder: string;
  readonly #endedFolder: string;
  readonly #sweepPath: string;

  constructor(home: string) {
    this.folder = join(home, "todos");
    this.#endedFolder = join(this.folder, "ended");
    this.#sweepPath = join(this.folder, "sweep");
  }

  async locked<T>(work: () => T): Promise<T> {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const unlock = await this.#lock();
      try {
        return work();
      } finally {
        unlock();
      }
    } catch (error) {
      if (error instanceof AppError || !errorCode(error)) throw error;
      const fix = "Check that it is writable from here, and that the disk has room.";
      throw new AppError("todos_unwritable", `Cannot save in ${this.folder} (${errorCode(error)}). ${fix}`);
    }
  }

  read(id: string): StoredList | undefined {
    return load(this.#path(id));
  }

  all(): StoredList[] {
    return idsIn(this.folder).flatMap((id) => this.read(id) ?? []);
  }

  write(list: StoredList): void {
    if (!existsSync(this.#path(list.id)) && idsIn(this.folder).length >= MAX_TODO_LISTS) {
      throw new AppError("too_large", `There are ${MAX_TODO_LISTS} lists. Run \`pocketdeck todo prune\`.`);
    }
    save(this.#path(list.id), list);
  }

  /** Moves a list among the ended ones, from where `resume` can bring it back. */
  end(id: string): void {
    const list = this.read(id);
    if (list) save(this.#path(id, this.#endedFolder), list);
    this.remove(id);
    this.#forgetEnded(Date.now() - RESUMABLE_MS);
  }

  /** As it was when it ended. */
  readEnded(id: string): StoredList | undefined {
    return load(this.#path(id, this.#endedFolder));
  }

  resume(id: string): void {
    const list = this.readEnded(id);
    if (list && !this.read(id)) this.write({ ...list, pid: null, sessionId: null });
    rmSync(this.#path(id, this.#endedFolder), { force: true });
  }

  remove(id: string): void {
    rmSync(this.#path(id), { force: true });
  }

  #forgetEnded(before: number): void {
    for (const id of idsIn(this.#endedFolder)) {
      const path = this.#path(id, this.#endedFolder);
      if (statSync(path).mtimeMs < before) rmSync(path);
    }
  }

  readSweep(): Sweep | undefined {
    return load(this.#sweepPath);
  }

  requestSweep({ before, spare }: Sweep): void {
    save(this.#sweepPath, { before: Math.max(before, this.readSweep()?.before ?? before), spare });
  }

  /** Clears the request for a sweep, unless a newer one came while `done` was under way. */
  finishSweep(done: Sweep): void {
    if (this.readSweep()?.before === done.before) rmSync(this.#sweepPath, { force: true });
  }

  #path(id: string, folder = this.folder): string {
    return join(folder, `${id}.json`);
  }

  async #lock(): Promise<() => void> {
    // The wait is random, so that two writers that collided do not collide again.
    for (const start = Date.now(); Date.now() - start < TODO_LOCK_WAIT_MS; await sleep(Math.random() * 20)) {
      const unlock = tryLock(`${this.folder}.lock`);
      if (unlock) return unlock;
    }
    throw new AppError("todos_busy");
  }
}
