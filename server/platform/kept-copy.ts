import { constants } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { errorCode } from "./files.ts";
import { parseJson } from "./json.ts";
import { ProjectFiles, unlessBlocked } from "./project-files.ts";

const NOTE = "note.json";

/** The defaults are for notes from the version in which only a discard could be undone. */
export const Note = z.looseObject({
  kind: z.string().default("discard"),
  title: z.string().default("Discarded a file's changes"),
  root: z.string(),
  paths: z.array(z.string()),
  /** The paths that did not exist before the change. */
  absent: z.array(z.string()).optional(),
  /** Of each path, as the change left it. Absent if the server stopped, or the disk filled, before then. */
  stamps: z.array(z.string()).optional(),
});
export type Note = z.infer<typeof Note>;

const COPY = {
  recursive: true,
  verbatimSymlinks: true,
  preserveTimestamps: true,
  mode: constants.COPYFILE_FICLONE,
};

/** One folder in the data folder: a note, and each of its paths as it was before a change. */
export class KeptCopy {
  readonly folder: string;
  readonly note: Note;
  readonly #files: ProjectFiles;

  constructor(folder: string, note: Note) {
    this.folder = folder;
    this.note = note;
    this.#files = new ProjectFiles(note.root);
  }

  static async read(folder: string): Promise<KeptCopy | undefined> {
    const note = parseJson(await readFile(join(folder, NOTE), "utf8").catch(() => ""), Note);
    return note ? new KeptCopy(folder, note) : undefined;
  }

  get #pairs(): { path: string; original: string; kept: string }[] {
    const { root, paths } = this.note;
    return paths.map((path, at) => ({
      path,
      original: join(root, path),
      kept: join(this.folder, at === paths.length - 1 ? "file" : `file-${at}`),
    }));
  }

  /** Of the originals, as they are now. */
  stamps(): Promise<string[]> {
    return this.#files.stamps(this.note.paths);
  }

  async writeNote(more: Partial<Note> = {}): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(join(this.folder, NOTE), JSON.stringify({ ...this.note, ...more }));
  }

  async takeIn(moving: boolean): Promise<void> {
    for (const { original, kept } of this.#pairs) {
      if (await this.#exists(original))
        await (moving ? this.#move(original, kept) : this.#files.cp(original, kept, COPY));
    }
  }

  /** Copies, so that a failure half way leaves all that is kept in place. */
  async restore(): Promise<void> {
    for (const { path, original, kept } of this.#pairs) {
      const isKept = await this.#exists(kept);
      // An earlier try has moved this one back already.
      if (!isKept && this.note.absent?.includes(path) === false) continue;
      await this.#files.rm(original, { recursive: true, force: true });
      if (isKept) await this.#files.cp(kept, original, COPY);
    }
  }

  /** Moves, which is instant at any size and needs no room. */
  async restoreMissing(): Promise<void> {
    for (const { original, kept } of this.#pairs) {
      if (!(await this.#exists(original)) && (await this.#exists(kept))) await this.#move(kept, original);
    }
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  async #exists(path: string): Promise<boolean> {
    return (await this.#files.lstat(path).catch(unlessBlocked)) !== undefined;
  }

  /** To another disk it copies, and leaves the original. */
  async #move(from: string, to: string): Promise<void> {
    await this.#files.mkdir(dirname(to));
    await this.#files.rename(from, to).catch((error) => {
      if (errorCode(error) !== "EXDEV") throw error;
      return this.#files.cp(from, to, COPY);
    });
  }
}
