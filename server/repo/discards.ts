import { cp, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AppError } from "../../shared/errors.ts";
import type { Shown } from "../../shared/repo/contract.ts";
import { DISCARD_KEPT_MS } from "../../shared/repo/limits.ts";
import type { WorkingFile } from "../../shared/repo/model.ts";
import { oneLine } from "../../shared/visible-text.ts";
import { readTextIfExists } from "../core/files.ts";
import { newId } from "../core/ids.ts";
import type { Git } from "../git/git.ts";
import { entryAt } from "../git/place.ts";
import { headCommit } from "../git/refs.ts";
import { pathsOf, selectShown } from "../git/selection.ts";
import { stampOf } from "../git/status.ts";
import { readIndex, resetToHead, restoreIndex } from "../git/tree.ts";
import { confineEntry } from "./paths.ts";

/** Kept beside the copy of the file. */
interface Note {
  root: string;
  /** The file's own path comes last. */
  paths: string[];
  index: string;
  /** Of each path, as the discard left it. */
  stamps: string[];
}

const copy = (from: string, to: string): Promise<void> => cp(from, to, { verbatimSymlinks: true });

/** `a/b/c` gives `a` and `a/b`. */
function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Throws changes away, keeping a copy in the data folder so that it can be undone. */
export class Discards {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = join(home, "discarded");
    void this.#sweep();
  }

  /** Returns what `undo` takes. */
  async discard(git: Git, shown: Shown): Promise<string> {
    const [file] = (await selectShown(git, [shown])) as [WorkingFile];
    const real = confineEntry(git.place, file.path);
    if (file.submodule) throw new AppError("file_unusable", "That is a submodule. Reset it in the terminal.");
    const paths = pathsOf(file);
    const inTheWay = paths
      .flatMap(foldersOf)
      .find((folder) => entryAt(join(git.place.root, folder))?.isDirectory() === false);
    if (inTheWay) {
      throw new AppError(
        "file_unusable",
        `Bringing it back would replace ${oneLine(inTheWay, 300)}, which is no longer a folder. Move or discard that first.`,
      );
    }
    const id = newId();
    const kept = join(this.#folder, id);
    const index = await readIndex(git, paths);
    await mkdir(kept, { recursive: true });
    if (entryAt(real)) await copy(real, join(kept, "file"));

    if (file.status === "untracked") await rm(real);
    else await resetToHead(git, paths, Boolean(await headCommit(git)));

    const stamps = await Promise.all(paths.map((path) => stampOf(join(git.place.root, path))));
    await writeFile(
      join(kept, "note.json"),
      JSON.stringify({ root: git.place.root, paths, index, stamps } satisfies Note),
    );
    await this.#sweep();
    return id;
  }

  async undo(git: Git, id: string): Promise<void> {
    const kept = join(this.#folder, id);
    const note: Note | null = JSON.parse(readTextIfExists(join(kept, "note.json")) ?? "null");
    if (note?.root !== git.place.root) throw new AppError("undo_gone");
    const reals = note.paths.map((path) => confineEntry(git.place, path));
    if (String(await Promise.all(reals.map(stampOf))) !== String(note.stamps)) {
      const message = `The file has changed since, and undoing would lose that. What you discarded is in ${kept}.`;
      throw new AppError("changes_moved", message);
    }
    for (const real of reals) await rm(real, { force: true });
    if (entryAt(join(kept, "file"))) await copy(join(kept, "file"), reals.at(-1) as string);
    await restoreIndex(git, note.paths, note.index);
    await rm(kept, { recursive: true });
  }

  async #sweep(): Promise<void> {
    for (const name of await readdir(this.#folder).catch(() => [])) {
      const path = join(this.#folder, name);
      const age = Date.now() - (entryAt(path)?.mtimeMs ?? 0);
      if (age > DISCARD_KEPT_MS) await rm(path, { recursive: true, force: true });
    }
  }
}
