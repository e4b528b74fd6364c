import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { errorCode } from "../platform/files.ts";
import { isBlocked } from "../platform/project-files.ts";
import { entryAt, filesOf, type Place } from "./git/place.ts";

// macOS's file systems ignore letter case, and the older one some invisible characters too.
export const isGitFolder = (name: string): boolean => name.replace(/\p{Cf}/gu, "").toLowerCase() === ".git";

export function isWithin(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** The real path of something that may not exist yet. */
async function realPath(place: Place, path: string): Promise<string> {
  try {
    return await filesOf(place).realpath(path);
  } catch (error) {
    if (isBlocked(error)) throw error;
    if (!(await entryAt(place, path))) return join(await realPath(place, dirname(path)), basename(path));
    throw new AppError(
      "path_refused",
      `That path cannot be followed (${errorCode(error)}). Fix its symlink.`,
    );
  }
}

async function checked(
  { root, gitDir }: Place,
  path: string,
  resolve: (full: string) => Promise<string>,
): Promise<string> {
  if (isAbsolute(path) || path.split("/").includes("..")) throw new AppError("path_refused");
  const real = await resolve(join(root, path));
  if (!isWithin(root, real)) throw new AppError("path_refused");
  // Not even for reading: its config can hold a token.
  if (isWithin(gitDir, real) || real.slice(root.length).split(sep).some(isGitFolder)) {
    throw new AppError("path_refused", "That path is inside .git, which is git's own. Use the terminal.");
  }
  return real;
}

/** Where a path from the repository's root really leads. It throws unless that is in the working tree. */
export function confine(place: Place, path: string): Promise<string> {
  return checked(place, path, (full) => realPath(place, full));
}

/** As `confine`, for the entry itself: git takes a symlink for its own text, and does not follow it. */
export function confineEntry(place: Place, path: string): Promise<string> {
  return checked(place, path, async (full) => join(await realPath(place, dirname(full)), basename(full)));
}
