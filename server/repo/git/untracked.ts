import { setImmediate } from "node:timers/promises";
import { MAX_LISTED_FILES, MAX_ROWS_PER_NEW_FOLDER } from "../../../shared/repo/limits.ts";
import { type Git, records } from "./git.ts";

/** Each listing shows at least one more bulky folder. Few projects have more than two. */
const MAX_LISTINGS = 6;

/** `a/b/c` gives `a/` and `a/b/`. So does `a/b/c/`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/") + 1; end > 0 && end < path.length; end = path.indexOf("/", end) + 1)
    folders.push(path.slice(0, end));
  return folders;
}

/**
 * The folders to show as one row each, the deepest first: folding `web/node_modules/` may leave `web/` small
 * enough to list. Only `newFolders` and their subfolders qualify, since they hold nothing tracked.
 */
export function bulkyFolders(paths: string[], newFolders: Set<string>, maxRows: number): string[] {
  const rows = new Map<string, number>();
  for (const path of paths) {
    const above = foldersAbove(path);
    const first = above.findIndex((folder) => newFolders.has(folder));
    for (const folder of first < 0 ? [] : above.slice(first)) rows.set(folder, (rows.get(folder) ?? 0) + 1);
  }
  const bulky: string[] = [];
  for (const folder of [...rows.keys()].sort((a, b) => b.length - a.length)) {
    const count = rows.get(folder) ?? 0;
    if (count <= maxRows) continue;
    bulky.push(folder);
    for (const above of foldersAbove(folder)) rows.set(above, (rows.get(above) ?? 0) - count + 1);
  }
  return bulky;
}

/** The untracked files, but for those in folders so large that they would crowd out the rest. */
export async function listUntracked(
  git: Git,
  newFolders: Set<string>,
): Promise<{ paths: string[]; folded: string[]; cut: boolean }> {
  const folded = new Set<string>();
  const isShown = (path: string): boolean => !foldersAbove(path).some((folder) => folded.has(folder));
  const outermost = (): string[] => [...folded].filter(isShown).sort();
  for (let listings = 1; ; listings++) {
    const skipped = outermost().map((folder) => `:(exclude,literal)${folder}`);
    const listing = await git.read(["ls-files", "--others", "--exclude-standard", "-z", "--", ...skipped]);
    let paths = records(listing);
    const foldedBefore = folded.size;
    for (const maxRows of [MAX_ROWS_PER_NEW_FOLDER, MAX_ROWS_PER_NEW_FOLDER / 10]) {
      // Each pass over a long listing takes tens of milliseconds, so other requests get a turn between them.
      await setImmediate();
      for (const folder of bulkyFolders([...paths, ...outermost()], newFolders, maxRows)) folded.add(folder);
      await setImmediate();
      paths = paths.filter(isShown);
      if (paths.length <= MAX_LISTED_FILES) break;
    }
    if (!listing.cut || folded.size === foldedBefore || listings === MAX_LISTINGS) {
      return { paths, folded: outermost(), cut: listing.cut };
    }
  }
}
