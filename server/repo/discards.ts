import { join } from "node:path";
import { z } from "zod";
import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { Shown } from "../../shared/repo/contract.ts";
import type { WorkingFile } from "../../shared/repo/model.ts";
import type { Undo, UndoSteps } from "../platform/undo.ts";
import type { Checkouts } from "./checkouts.ts";
import type { Git } from "./git/git.ts";
import { entryAt, filesOf } from "./git/place.ts";
import { headCommit } from "./git/refs.ts";
import { pathsOf, selectShown } from "./git/selection.ts";
import { readIndex, resetToHead, restoreIndex } from "./git/tree.ts";
import { foldersAbove } from "./git/untracked.ts";
import { confineEntry } from "./paths.ts";

const Details = z.object({ index: z.string().optional() });

/** For files of a working tree. They go back only to where they may be written, and are staged as they were. */
export function undoInCheckout(checkouts: Checkouts): UndoSteps {
  return {
    async before({ root, paths }) {
      const { place } = await checkouts.at(root);
      for (const path of paths) await confineEntry(place, path);
    },
    async after(note) {
      const checkout = await checkouts.at(note.root);
      const { index } = Details.parse(note);
      checkout.changes.forget();
      if (index !== undefined) await checkout.write((git) => restoreIndex(git, note.paths, index));
    },
  };
}

/** Throws a file's changes away. Returns the id that undoes it. */
export async function discard(undo: Undo, git: Git, shown: Shown): Promise<string> {
  const { place } = git;
  const [file] = (await selectShown(git, [shown])) as [WorkingFile];
  const real = await confineEntry(place, file.path);
  if (file.submodule) throw new AppError("file_unusable", "That is a submodule. Reset it in the terminal.");
  const paths = pathsOf(file);
  for (const folder of paths.flatMap(foldersAbove).map((path) => path.slice(0, -1))) {
    const entry = await entryAt(place, join(place.root, folder));
    if (!entry || entry.kind === "folder") continue;
    throw new AppError(
      "file_unusable",
      `Bringing it back would replace ${oneLine(folder, 300)}, which is no longer a folder. Move or discard that first.`,
    );
  }
  const isNew = file.status === "untracked";
  const hasHead = Boolean(await headCommit(git));
  const details = { index: await readIndex(git, paths) };
  return undo.keep(
    { kind: "discard", title: `Discarded ${file.path}`, root: place.root, paths, details, deletes: isNew },
    () => (isNew ? filesOf(place).rm(real, { force: true }) : resetToHead(git, paths, hasHead)),
  );
}
