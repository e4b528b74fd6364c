import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { errorCode } from "../core/files.ts";
import { entryAt, type Place } from "../git/place.ts";

// macOS's file systems ignore letter case, and the older one some invisible characters too.
export const isGitFolder = (name: string): boolean => name.replace(/\p{Cf}/gu, "").toLowerCase() === ".git";

export function isWithin(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** The real path of something that may not exist yet. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!entryAt(path)) return join(realPath(dirname(path)), basename(path));
    throw new AppError(
      "path_refused",
      `That path cannot be followed (${errorCode(error)}). Fix its symlink.`,
    );
  }
}

function checked({ root, gitDir }: Place, path: string, resolve: (full: string) => string): string {
  if (isAbsolute(path) || path.split("/").includes("..")) throw new AppError("path_refused");
  const real = resolve(join(root, path));
  if (!isWithin(root, real)) throw new AppError("path_refused");
  // Not even for reading: its config can hold a token.
  if (isWithin(gitDir, real) || real.slice(root.length).split(sep).some(isGitFolder)) {
    throw new AppError("path_refused", "That path is inside .git, which is git's own. Use the terminal.");
  }
  return real;
}

/** Where a path from the repository's root really leads. It throws unless that is in the working tree. */
export function confine(place: Place, path: string): string {
  return checked(place, path, realPath);
}

/** As `confine`, for the entry itself: git takes a symlink for its own text, and does not follow it. */
export function confineEntry(place: Place, path: string): string {
  return checked(place, path, (full) => join(realPath(dirname(full)), basename(full)));
}
