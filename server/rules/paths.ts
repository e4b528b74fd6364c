import { lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { folded } from "../../shared/folded.ts";
import { MAX_PATH_CHARACTERS } from "../../shared/sessions/limits.ts";
import { errorCode } from "../core/files.ts";
import { namesFit } from "./wildcards.ts";

export interface Place {
  /** Where it really is. Undefined when that is in doubt. */
  real: string | undefined;
  /** Every path that it may mean, as folded names. */
  readings: string[][];
}

const namesOf = (path: string): string[] => path.normalize().split("/").filter(Boolean);
const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir);

/** Follows links as far as the path exists. Undefined for a link that leads nowhere, and for any error. */
export function realPath(path: string): string | undefined {
  if (path.length > MAX_PATH_CHARACTERS) return undefined;
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) !== "ENOTDIR") return undefined;
  }
  const parent = realPath(dirname(path));
  return parent && join(parent, basename(path));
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

export function isWithin(folder: string, path: string): boolean {
  return `${path}/`.normalize().startsWith(folder.replace(/\/?$/, "/").normalize());
}

/** A pattern with the links before its first wildcard followed. */
export function realPattern(pattern: string, base: string): string {
  const [, fixed = "", rest = ""] = /^(.*?)([^/]*\*.*)?$/s.exec(pattern) ?? [];
  const plain = resolve(base, withHome(fixed));
  return join(realPath(plain) ?? plain, rest);
}

/** For an allow: the real path must fit, to the letter, and a wildcard takes in no dotted name. */
export function surelyAt(pattern: string, base: string, { real }: Place): boolean {
  const anchor = isAbsolute(pattern) ? "/" : base;
  if (!real || !isWithin(anchor, real)) return false;
  return namesFit(namesOf(join(".", pattern)), namesOf(real).slice(namesOf(anchor).length), false);
}

function fitsFrom(base: string, pattern: string): (names: string[]) => boolean {
  const wholes = [resolve(base, pattern), realPattern(pattern, base)].map((one) => namesOf(folded(one)));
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
