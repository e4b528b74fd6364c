// Whether a folder or a wildcard takes in a guarded file. `find` and git do the walking, off this thread.
import { join, relative } from "node:path";
import { FOLDER_SEARCH_MS } from "../../../../shared/inbox/rules/limits.ts";
import { folded } from "../../../../shared/platform/folded.ts";
import { childEnvironment } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";
import { namesOf } from "../syntax/paths.ts";
import { namesFit, textFits } from "../syntax/wildcards.ts";
import type { Among, Reach } from "./reach.ts";

export interface Search {
  folder: string;
  /** Patterns for the last name of what is looked for. */
  names: string[];
  among: Among;
  /** How many levels below the folder, if not all. */
  depth: number | undefined;
}

const GIT_LISTS: Record<Exclude<Among, "all">, string[]> = {
  unignored: ["ls-files", "--cached", "--others", "--exclude-standard"],
  tracked: ["ls-files"],
  changed: ["diff-index", "--name-only", "--relative", "HEAD"],
  untracked: ["ls-files", "--others", "--exclude-standard"],
  "untracked-or-ignored": ["ls-files", "--others"],
};

/** Undefined if it took too long. `find` fails for one unreadable folder, and has still listed the rest. */
async function list(
  folder: string,
  program: string,
  args: string[],
): Promise<{ paths: string[]; ok: boolean } | undefined> {
  const env = { ...childEnvironment(), GIT_OPTIONAL_LOCKS: "0" };
  const pathsIn = (output: string): string[] =>
    output
      .split("\0")
      .filter(Boolean)
      .map((path) => join(folder, path));
  try {
    return {
      paths: pathsIn(await run(program, args, { cwd: folder, env, timeoutMs: FOLDER_SEARCH_MS })),
      ok: true,
    };
  } catch (error) {
    const { code, stdout } = error as { code: unknown; stdout: string };
    return typeof code === "number" ? { paths: pathsIn(stdout), ok: false } : undefined;
  }
}

/** The paths below a folder that have one of the names, or lie in such a folder. Undefined if that is not known. */
export async function search({ folder, names, among, depth }: Search): Promise<string[] | undefined> {
  // A Mac may hold a name in either Unicode form. Brackets are no wildcard in a rule.
  const forms = [...new Set(names.flatMap((name) => [name.normalize(), name.normalize("NFD")]))].map((name) =>
    name.replaceAll("[", "\\["),
  );
  if (among !== "all") {
    const pathspecs = forms.flatMap((name) => [`:(icase)*${name}`, `:(icase)*${name}/*`]);
    const [verb = "", ...options] = GIT_LISTS[among];
    const listed = await list(folder, "git", [
      "-c",
      "core.fsmonitor=false",
      verb,
      "-z",
      ...options,
      "--",
      ...pathspecs,
    ]);
    // Outside a repo git does nothing, and nothing is ignored.
    if (!listed || listed.ok || among !== "unignored") return listed?.paths;
  }
  const tests = forms.flatMap((name) => ["-o", "-iname", name]).slice(1);
  const limit = depth === undefined ? [] : ["-maxdepth", String(depth)];
  return (await list(folder, "find", [".", ...limit, "(", ...tests, ")", "-print0"]))?.paths;
}

/** Whether a command gets to `path`. `wildcards` are the names of its argument below `folder`. */
export function isReached(
  path: string,
  isFile: boolean,
  folder: string,
  wildcards: string[],
  reach: Reach,
): boolean {
  const names = namesOf(folded(relative(folder, path)));
  const fits = (patterns: string[], name: string): boolean =>
    patterns.some((one) => textFits(folded(one).replace(/\?|\[.*\]/g, "*"), name));
  if (names.some((name) => reach.except?.some((one) => textFits(folded(one), name)))) return false;
  const { only = [] } = reach;
  if (only.length && isFile && !names.some((name) => fits(only, name))) return false;
  const wanted = wildcards.map(folded);
  const leads = (length: number): boolean => namesFit(wanted, names.slice(0, length), reach.dotted ?? false);
  if (leads(names.length)) return true;
  if (reach.among) return names.some((_, length) => leads(length));
  // The guarded thing may be a folder that the wildcards go on into.
  return (
    !isFile && wanted.some((_, length) => namesFit(wanted.slice(0, length), names, reach.dotted ?? false))
  );
}
