import { resolve } from "node:path";
import { withHome } from "../syntax/paths.ts";
import type { Arg } from "./words.ts";

/** Which of a folder's files a command goes through, in git's terms. */
export type Among = "all" | "unignored" | "tracked" | "changed" | "untracked" | "untracked-or-ignored";

export interface Extent {
  /** Set when it goes into folders. */
  among?: Among;
  /** File names that it keeps to, and names of files or folders that it skips. */
  only?: string[];
  except?: string[];
}

/** The files that one argument stands for. */
export interface Reach extends Extent {
  /** As written, with any wildcards. */
  path: string;
  cwd: string;
  /** Its wildcards also take in names that start with a dot. */
  dotted?: boolean;
}

export interface Touch extends Reach {
  access: "read" | "write";
  /** The program is known to do this to a file that it is given. */
  sure: boolean;
}

export const HERE: Arg = { text: "." };

export const orHere = (args: Arg[]): Arg[] => (args.length ? args : [HERE]);

export const fullPath = ({ path, cwd }: Reach): string => resolve(cwd, withHome(path));

/** What a command does to some of its arguments. */
export interface Use extends Extent {
  access: Touch["access"];
  args: Arg[];
  unsure?: boolean;
  cwd?: string;
}

export const reads = (args: Arg[], more: Partial<Use> = {}): Use => ({ access: "read", args, ...more });
export const writes = (args: Arg[], more: Partial<Use> = {}): Use => ({ access: "write", args, ...more });

/** For a program that is not known: `--file=a`, `-oa`, `@a` and `HEAD:a` may all name the file a. */
export function mentions(args: Arg[]): Use[] {
  const heads = [/^/, /^-[a-z]/i, /^-[a-z\d]+/i, /^.*[=@:]/s];
  const texts = args.flatMap(({ text }) => heads.map((head) => text.replace(head, "")));
  const named = [...new Set(texts)].filter((text) => /^[^-][^\n]*$/.test(text) && !text.includes("**"));
  const paths = named.map((text) => ({ text }));
  return [reads(paths, { unsure: true }), writes(paths, { unsure: true })];
}
