import { basename, dirname, resolve } from "node:path";
import type { Folders } from "../../../../shared/inbox/rules/act.ts";
import type { RuleDraft } from "../../../../shared/inbox/rules/contract.ts";
import {
  isWithin,
  kindOf,
  locate,
  namesOf,
  type Place,
  possiblyAt,
  realPath,
  realPattern,
  withHome,
} from "../syntax/paths.ts";
import type { Search } from "./file-search.ts";
import { fullPath, type Touch } from "./reach.ts";

/** A deny or an ask on files. */
export interface FileGuard {
  rule: RuleDraft;
  /** Looks nothing up, so it also serves outside `withLookups`. */
  isAt(place: Place): boolean;
  /** Its pattern from each folder that it may start in. Empty if it holds at any depth, anywhere. */
  anchored(): string[];
  /** The pattern of the last name. */
  name: string;
}

/** A project's deny or ask also holds when its session has stepped out. */
export function isAtHome({ project }: RuleDraft, { session, current }: Folders): boolean {
  return !project || isWithin(project, current) || isWithin(project, session);
}

export function fileGuard(rule: RuleDraft, folders: Folders): FileGuard {
  const { project } = rule;
  const written = withHome(rule.pattern) || "**";
  const pattern = written.includes("/") ? written : `**/${written}`;
  const name = namesOf(pattern).findLast((one) => one !== "**") ?? "*";
  const base = project ?? folders.session;
  const atHome = isAtHome(rule, folders);
  const bases = atHome ? [...new Set([base, folders.current])] : [base];
  const fits = possiblyAt(`${pattern}/**`, ...bases);
  // From elsewhere, a project's rule holds only for what is inside the project.
  const isInScope = atHome ? () => true : possiblyAt(`${base}/**`, "/");
  return {
    rule,
    name,
    isAt: (place) => fits(place) && isInScope(place),
    anchored: () =>
      atHome && pattern.startsWith("**/") ? [] : bases.map((one) => realPattern(pattern, one)),
  };
}

const beforeWildcard = (path: string): string => resolve("/", path.replace(/[^/]*\*.*/s, ""));

/** What must be searched to tell whether a touch takes in a guarded file. */
export interface Suspicion {
  guard: FileGuard;
  touch: Touch;
  /** The real folder that the touch starts in, and the names of its path below that. */
  folder: string;
  wildcards: string[];
  search: Search;
}

export function suspicions(guard: FileGuard, touch: Touch): Suspicion[] {
  const path = fullPath(touch);
  const fixed = beforeWildcard(path);
  const wildcards = namesOf(path).slice(namesOf(fixed).length);
  if ((!touch.among && !wildcards.length) || kindOf(fixed) !== "folder") return [];
  const folder = realPath(fixed) ?? fixed;
  const anchored = guard.anchored();
  const starts = anchored.flatMap((pattern) => {
    const top = beforeWildcard(pattern);
    if (top === pattern) return isWithin(folder, top) ? [dirname(top)] : [];
    return isWithin(folder, top) ? [top] : isWithin(top, folder) ? [folder] : [];
  });
  const isExact = anchored.length > 0 && !anchored.some((pattern) => pattern.includes("*"));
  const isShallow = !touch.among && !wildcards.includes("**");
  const depth = isExact ? 1 : isShallow ? wildcards.length : undefined;
  // A link's target may have another name than the rule gave it.
  const names = [...new Set([guard.name, ...anchored.map((one) => basename(one.replace(/\/\*\*$/, "")))])];
  return [...new Set(anchored.length ? starts : [folder])].map((start) => ({
    guard,
    touch,
    folder,
    wildcards,
    search: { folder: start, names, among: touch.among ?? "all", depth },
  }));
}

export const isNamed = (guard: FileGuard, { path, cwd }: Touch): boolean => guard.isAt(locate(path, cwd));
