// What looks at the disk here must be called inside `withLookups`.
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { folded } from "../../../../shared/platform/folded.ts";
import { MAX_PATH_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import { lookUp } from "../../../platform/file-lookups.ts";
import type { FileKind } from "../../../platform/project-files.ts";
import { namesFit } from "./wildcards.ts";

export interface Place {
  /** Where it really is. Undefined when that is in doubt. */
  real: string | undefined;
  /** Every path that it may mean, as folded names. */
  readings: string[][];
}

export const namesOf = (path: string): string[] => path.normalize().split("/").filter(Boolean);
export const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir);

/** Follows links as far as the path exists. Undefined for a link that leads nowhere, and for any error. */
export function realPath(path: string): string | undefined {
  if (path.length > MAX_PATH_CHARACTERS) return undefined;
  try {
    return lookUp("realpath", path) ?? path;
  } catch {
    // It may not be there yet.
  }
  const parent = realPath(dirname(path));
  try {
    return lookUp("lstat", path) ? undefined : parent && join(parent, basename(path));
  } catch {
    return undefined;
  }
}

/** Undefined for what is not there, or cannot be looked at. */
export function kindOf(path: string): FileKind | undefined {
  try {
    return lookUp("stat", path)?.kind;
  } catch {
    return undefined;
  }
}

/** Undefined for all but a plain file of at most `maxBytes`. */
export function textOf(path: string, maxBytes: number): string | undefined {
  try {
    const file = lookUp("stat", path);
    return file?.kind === "file" && file.size <= maxBytes ? lookUp("readText", path) : undefined;
  } catch {
    return undefined;
  }
}

export function locate(written: string, cwd: string): Place {
  const path = withHome(written);
  const plain = resolve(cwd, path);
  const real = realPath(plain);
  // After a link, `..` means one thing to the system and another to a program that tidies paths first.
  const walked = path.includes("..") ? realPath(isAbsolute(path) ? path : `${cwd}/${path}`) : real;
  const certain = real === walked && !written.startsWith("~");
  const readings = new Set([plain, real ?? plain, walked ?? plain]);
  return { real: certain ? real : undefined, readings: [...readings].map((one) => namesOf(folded(one))) };
}

/** For a path that is known to be real. */
export const placeAt = (real: string): Place => ({ real, readings: [namesOf(folded(real))] });

export function isWithin(folder: string, path: string): boolean {
  return `${path}/`.normalize().startsWith(folder.replace(/\/?$/, "/").normalize());
}

/** Whether the way down from a folder may pass a link. Patterns share most of these lookups. */
function mayPassLink(folder: string, [name, ...rest]: string[]): boolean {
  if (name === undefined) return false;
  try {
    const kind = lookUp("lstat", join(folder, name))?.kind;
    return kind === "link" || (kind === "folder" && mayPassLink(join(folder, name), rest));
  } catch {
    return true;
  }
}

/** A pattern with the links before its first wildcard followed. `base` is a real path. */
export function realPattern(pattern: string, base: string): string {
  const [, fixed = "", rest = ""] = /^(.*?)([^/]*\*.*)?$/s.exec(pattern) ?? [];
  const plain = resolve(base, withHome(fixed));
  const isReal = isWithin(base, plain) && !mayPassLink(base, namesOf(relative(base, plain)));
  return join(isReal ? plain : (realPath(plain) ?? plain), rest);
}

/** For an allow: the real path must fit, to the letter, and a wildcard takes in no dotted name. */
export function surelyAt(pattern: string, base: string, { real }: Place): boolean {
  const anchor = isAbsolute(pattern) ? "/" : base;
  if (!real || !isWithin(anchor, real)) return false;
  return namesFit(namesOf(join(".", pattern)), namesOf(real).slice(namesOf(anchor).length), false);
}

function fitsFrom(base: string, pattern: string): (names: string[]) => boolean {
  const wholes = [...new Set([resolve(base, pattern), realPattern(pattern, base)])].map((one) =>
    namesOf(folded(one)),
  );
  const floating = pattern.startsWith("**/") && namesOf(folded(pattern));
  const inBase = [...namesOf(folded(base)), "**"];
  // Inside the base, the names of the folders above it must not count.
  return (names) =>
    wholes.some((whole) => namesFit(whole, names, true)) ||
    (floating && namesFit(floating, names, true) && !namesFit(inBase, names, true));
}

/** For a deny or an ask: any reading may fit, from any of `bases`, in any letter case as on a Mac's disk. */
export function possiblyAt(pattern: string, ...bases: string[]): (place: Place) => boolean {
  const ways = [...new Set(bases)].map((base) => fitsFrom(base, pattern));
  return ({ readings }) => ways.some((fits) => readings.some(fits));
}
