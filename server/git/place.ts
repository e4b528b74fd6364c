import { existsSync, lstatSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Operation } from "../../shared/repo/model.ts";

/** A working tree, by real paths. It is found from files alone, so a session's row costs no process. */
export interface Place {
  root: string;
  gitDir: string;
}

/** Whatever has this name, a broken symlink included. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

// HEAD and a `.git` file hold one path each.
const MAX_POINTER_BYTES = 8192;

function readPointer(path: string, prefix: string): string | undefined {
  const file = statSync(path, { throwIfNoEntry: false });
  const text = file?.isFile() && file.size <= MAX_POINTER_BYTES ? readFileSync(path, "utf8") : "";
  return text.startsWith(prefix) ? text.slice(prefix.length).replace(/\r?\n$/, "") : undefined;
}

function placeAt(root: string): Place | undefined {
  const gitDir = resolve(root, readPointer(join(root, ".git"), "gitdir: ") ?? ".git");
  if (existsSync(join(gitDir, "HEAD"))) return { root, gitDir: realpathSync.native(gitDir) };
  return dirname(root) === root ? undefined : placeAt(dirname(root));
}

/** The working tree that holds a folder. Undefined also when the folder is gone or cannot be read. */
export function findPlace(folder: string): Place | undefined {
  try {
    return placeAt(realpathSync.native(folder));
  } catch {
    return undefined;
  }
}

/** Null on a detached HEAD. Undefined where only git can tell, as with reftable. */
export function branchInHeadFile({ gitDir }: Place): string | null | undefined {
  const name = readPointer(join(gitDir, "HEAD"), "ref: refs/heads/") ?? null;
  return name === ".invalid" ? undefined : name;
}

const MARKERS: [string, Operation][] = [
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
];

export function operationIn({ gitDir }: Place): Operation | null {
  return MARKERS.find(([name]) => existsSync(join(gitDir, name)))?.[1] ?? null;
}
