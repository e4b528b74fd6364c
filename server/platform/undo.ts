import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import type { UndoEntry } from "../../shared/repo/undo/contract.ts";
import { MAX_LISTED_UNDOS, UNDO_KEPT_MS } from "../../shared/repo/undo/limits.ts";
import { NO_FILE } from "./file-threads.ts";
import { newId } from "./ids.ts";
import { KeptCopy, type Note } from "./kept-copy.ts";
import { ProjectFiles } from "./project-files.ts";

export interface Change {
  /** For the list of what can be undone, such as "Discarded notes.md". */
  title: string;
  root: string;
  /** Files or folders, from `root`. Undoing removes one that does not exist yet. */
  paths: string[];
  /** The change deletes them, so they are moved away and not copied, which is instant at any size. */
  deletes?: boolean;
  /** Names the `UndoSteps` that undoing takes, which find `details` in the note. */
  kind?: string;
  details?: Record<string, unknown>;
}

/** What undoing one kind of change takes, besides putting its files back. */
export interface UndoSteps {
  before?(note: Note): Promise<unknown>;
  after?(note: Note): Promise<unknown>;
}

/** Whatever pocketdeck deletes or overwrites of a person's files goes through `keep`. */
export class Undo {
  readonly #folder: string;
  readonly #steps = new Map<string, UndoSteps>();
  readonly #undoing = new Map<string, Promise<void>>();

  constructor(home: string) {
    this.#folder = join(home, "discarded");
  }

  define(kind: string, steps: UndoSteps): void {
    this.#steps.set(kind, steps);
  }

  /**
   * Keeps the paths, runs `work`, and returns the id that undoes it. If they cannot be kept, `work`
   * never runs. If `work` fails, whatever it deleted is put back.
   */
  async keep(change: Change, work: () => unknown): Promise<string> {
    const { title, root, paths, deletes = false, kind = "files", details } = change;
    const id = newId();
    const before = await new ProjectFiles(root).stamps(paths);
    const absent = paths.filter((_, at) => before[at] === NO_FILE);
    const kept = new KeptCopy(join(this.#folder, id), { ...details, kind, title, root, paths, absent });
    try {
      await kept.writeNote();
      await kept.takeIn(deletes);
      const moved = (stamp: string, at: number): boolean => stamp !== before[at] && stamp !== NO_FILE;
      if ((await kept.stamps()).some(moved)) throw new AppError("changes_moved");
    } catch (error) {
      // Only moved files are put back. If they were copied, one that is missing was deleted by somebody else.
      if (deletes) await kept.restoreMissing();
      await kept.remove();
      throw error;
    }
    try {
      await work();
    } catch (error) {
      const isIntact = (stamp: string, at: number): boolean => stamp === before[at] || stamp === NO_FILE;
      const nothingOverwritten = (await kept.stamps()).every(isIntact);
      if (nothingOverwritten) await kept.restoreMissing().then(() => kept.remove());
      else
        await kept
          .writeNote({ title: `Not finished: ${title}`, stamps: await kept.stamps() })
          .catch(() => {});
      throw error;
    }
    // The change is made, so it must not be reported as refused. Undoing works without the stamps.
    await kept.writeNote({ stamps: await kept.stamps() }).catch(() => {});
    return id;
  }

  /** Asked twice at once, it acts once. */
  undo(id: string, { overwrite = false } = {}): Promise<void> {
    const undoing =
      this.#undoing.get(id) ?? this.#undo(id, overwrite).finally(() => this.#undoing.delete(id));
    this.#undoing.set(id, undoing);
    return undoing;
  }

  async list(): Promise<UndoEntry[]> {
    const entries: UndoEntry[] = [];
    for (const { id, at } of (await this.#stored()).slice(0, MAX_LISTED_UNDOS)) {
      const note = (await KeptCopy.read(join(this.#folder, id)))?.note;
      if (note) entries.push({ id, at, title: note.title, root: note.root });
    }
    return entries;
  }

  async sweep(): Promise<void> {
    for (const { id, at } of await this.#stored()) {
      if (Date.now() - at > UNDO_KEPT_MS) await rm(join(this.#folder, id), { recursive: true, force: true });
    }
  }

  /** Newest first. */
  async #stored(): Promise<{ id: string; at: number }[]> {
    const dated = (await readdir(this.#folder).catch(() => [])).map((id) =>
      stat(join(this.#folder, id)).then(
        ({ mtimeMs }) => [{ id, at: Math.floor(mtimeMs) }],
        () => [],
      ),
    );
    return (await Promise.all(dated)).flat().sort((a, b) => b.at - a.at);
  }

  async #undo(id: string, overwrite: boolean): Promise<void> {
    const kept = /^\w+$/.test(id) ? await KeptCopy.read(join(this.#folder, id)) : undefined;
    if (!kept) throw new AppError("undo_gone");
    const { note } = kept;
    if (note.stamps && !overwrite && !isDeepStrictEqual(await kept.stamps(), note.stamps)) {
      throw new AppError(
        "changes_moved",
        "It has changed since, and undoing would replace the newer version.",
      );
    }
    const steps = this.#steps.get(note.kind);
    await steps?.before?.(note);
    const replacing = { title: `Undid: ${note.title}`, root: note.root, paths: note.paths };
    if ((await kept.stamps()).every((stamp) => stamp === NO_FILE)) await kept.restoreMissing();
    else await this.keep(replacing, () => kept.restore());
    await steps?.after?.(note);
    await kept.remove();
  }
}
