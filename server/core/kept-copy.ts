import { constants } from "node:fs";
import { cp, mkdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { errorCode } from "./files.ts";
import { parseJson } from "./json.ts";
import { NO_FILE, stampOf } from "./stamp.ts";

const NOTE = "note.json";

/** The defaults are for notes from the version in which only a discard could be undone. */
export const Note = z.looseObject({
  kind: z.string().default("discard"),
  title: z.string().default("Discarded a file's changes"),
  root: z.string(),
  paths: z.array(z.string()),
  /** Of each path, as the change left it. Absent if the server stopped, or the disk filled, before then. */
  stamps: z.array(z.string()).optional(),
});
export type Note = z.infer<typeof Note>;

const COPY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

function copy(from: string, to: string): Promise<void> {
  return cp(from, to, { ...COPY, mode: constants.COPYFILE_FICLONE });
}

/** To another disk it copies, and leaves the original. */
async function move(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  await rename(from, to).catch((error) => {
    if (errorCode(error) !== "EXDEV") throw error;
    return copy(from, to);
  });
}

const exists = async (path: string): Promise<boolean> => (await stampOf(path)) !== NO_FILE;

/** One folder in the data folder: a note, and each of its paths as it was before a change. */
export class KeptCopy {
  readonly folder: string;
  readonly note: Note;

  constructor(folder: string, note: Note) {
    this.folder = folder;
    this.note = note;
  }

  static async read(folder: string): Promise<KeptCopy | undefined> {
    const note = parseJson(await readFile(join(folder, NOTE), "utf8").catch(() => ""), Note);
    return note ? new KeptCopy(folder, note) : undefined;
  }

  get #pairs(): { original: string; kept: string }[] {
    const { root, paths } = this.note;
    return paths.map((path, at) => ({
      original: join(root, path),
      kept: join(this.folder, at === paths.length - 1 ? "file" : `file-${at}`),
    }));
  }

  /** Of the originals, as they are now. */
  stamps(): Promise<string[]> {
    return Promise.all(this.#pairs.map(({ original }) => stampOf(original)));
  }

  async writeNote(more: Partial<Note> = {}): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(join(this.folder, NOTE), JSON.stringify({ ...this.note, ...more }));
  }

  async takeIn(moving: boolean): Promise<void> {
    for (const { original, kept } of this.#pairs) {
      if (await exists(original)) await (moving ? move : copy)(original, kept);
    }
  }

  /** Copies, so that a failure half way leaves all that is kept in place. */
  async restore(): Promise<void> {
    for (const { original, kept } of this.#pairs) {
      await rm(original, { recursive: true, force: true });
      if (await exists(kept)) await copy(kept, original);
    }
  }

  async restoreMissing(): Promise<void> {
    for (const { original, kept } of this.#pairs) {
      if (!(await exists(original)) && (await exists(kept))) await move(kept, original);
    }
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}
