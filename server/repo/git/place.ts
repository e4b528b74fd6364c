import { dirname, join, resolve } from "node:path";
import type { Operation } from "../../../shared/repo/model.ts";
import { type FileFacts, ProjectFiles, unlessBlocked } from "../../platform/project-files.ts";

/** A working tree, by real paths. It is found from files alone, so a session's row costs no process. */
export interface Place {
  root: string;
  gitDir: string;
}

export function filesOf({ root }: Place): ProjectFiles {
  return new ProjectFiles(root);
}

/** Whatever has this absolute path, a broken symlink included. */
export function entryAt(place: Place, path: string): Promise<FileFacts | undefined> {
  return filesOf(place).lstat(path).catch(unlessBlocked);
}

// HEAD and a `.git` file hold one path each.
const MAX_POINTER_BYTES = 8192;

async function readPointer(files: ProjectFiles, path: string, prefix: string): Promise<string | undefined> {
  const file = await files.stat(path);
  const text =
    (file?.kind === "file" && file.size <= MAX_POINTER_BYTES && (await files.readText(path))) || "";
  return text.startsWith(prefix) ? text.slice(prefix.length).replace(/\r?\n$/, "") : undefined;
}

async function placeAt(files: ProjectFiles, root: string): Promise<Place | undefined> {
  const gitDir = resolve(root, (await readPointer(files, join(root, ".git"), "gitdir: ")) ?? ".git");
  if (await files.exists(join(gitDir, "HEAD"))) return { root, gitDir: await files.realpath(gitDir) };
  return dirname(root) === root ? undefined : placeAt(files, dirname(root));
}

/** The working tree that holds a folder. Undefined also when the folder is gone or cannot be read. */
export function findPlace(folder: string): Promise<Place | undefined> {
  const files = new ProjectFiles(folder);
  return files
    .realpath(folder)
    .then((real) => placeAt(files, real))
    .catch(unlessBlocked);
}

/** Null on a detached HEAD. Undefined where only git can tell, as with reftable. */
export async function branchInHeadFile(place: Place): Promise<string | null | undefined> {
  const name = (await readPointer(filesOf(place), join(place.gitDir, "HEAD"), "ref: refs/heads/")) ?? null;
  return name === ".invalid" ? undefined : name;
}

const MARKERS: [string, Operation][] = [
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
];

export async function operationIn(place: Place): Promise<Operation | null> {
  const found = await Promise.all(MARKERS.map(([name]) => filesOf(place).exists(join(place.gitDir, name))));
  return MARKERS[found.indexOf(true)]?.[1] ?? null;
}
