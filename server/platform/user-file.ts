import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../shared/errors.ts";
import { errorCode } from "./files.ts";

/** Where a chain of symlinks ends, also when nothing is there yet. */
function targetOf(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** Replaces a file that is the user's own, such as a settings file, through any symlinks. Null removes the file. */
export function writeUserFile(link: string, content: string | Buffer | null): void {
  const path = targetOf(link);
  try {
    // Replacing a file needs no permission on it, and would get past a deliberate read-only mode.
    if (existsSync(path)) accessSync(path, constants.W_OK);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path);
    else writeFileAtomic.sync(path, content);
  } catch (error) {
    throw new AppError(
      "bad_settings",
      `${path}: cannot be written (${errorCode(error)}). Fix it and try again.`,
    );
  }
}
