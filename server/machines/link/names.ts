import { isIP } from "node:net";
import { hostname } from "node:os";
import { MAX_MACHINE_NAME_CHARACTERS } from "../../../shared/machines/limits.ts";

/** Leaves room for a number, in case the name is taken. */
const STEM_CHARACTERS = MAX_MACHINE_NAME_CHARACTERS - 3;

/** A name from the first part of a host's, as in `me@Desktop.local`. An address gives none. */
export function nameFromHost(host: string): string | undefined {
  const bare = host
    .replace(/^ssh:\/\//, "")
    .replace(/^.*@/, "")
    .replace(/:\d+\/?$/, "");
  if (isIP(bare) || bare.includes(":") || bare === "localhost") return undefined;
  const words = bare
    .split(".")[0]
    ?.toLowerCase()
    .match(/[a-z0-9][a-z0-9_]*/g);
  return words?.join("-").slice(0, STEM_CHARACTERS);
}

export const ownName = (): string => nameFromHost(hostname()) ?? "machine";

/** `name`, or else `name-2` and so on. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let n = 2; isTaken(free); n++) free = `${name.slice(0, STEM_CHARACTERS)}-${n}`;
  return free;
}
