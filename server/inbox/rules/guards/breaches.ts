// Denies and asks are wide: they also catch what only may be the thing that they name.
import { relative } from "node:path";
import { type Act, type Folders, RULE_TOOLS } from "../../../../shared/inbox/rules/act.ts";
import type { RuleDraft } from "../../../../shared/inbox/rules/contract.ts";
import { MAX_COMMAND_WORDS, MAX_FOLDER_SEARCHES } from "../../../../shared/inbox/rules/limits.ts";
import { folded } from "../../../../shared/platform/folded.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { withLookups, withoutLookups } from "../../../platform/file-lookups.ts";
import { kindOf, locate, placeAt, possiblyAt } from "../syntax/paths.ts";
import { readPattern } from "../syntax/shell.ts";
import { textFits } from "../syntax/wildcards.ts";
import { commandLikeness, MAYBE, NO, YES } from "./command-match.ts";
import { fileGuard, isAtHome, isNamed, type Suspicion, suspicions } from "./file-match.ts";
import { isReached, type Search, search } from "./file-search.ts";
import { readGit } from "./git.ts";
import type { Touch } from "./reach.ts";
import { touchesOf } from "./touches.ts";
import { walk } from "./walk.ts";
import { type Invocation, withoutBraces } from "./words.ts";

export interface Breach {
  rule: RuleDraft;
  sure: boolean;
  /** A sentence on how, where the call does not show it. */
  how?: string;
}

type Sourced<T> = T & { script?: string };

export const isDenial = ({ rule, sure }: Breach): boolean => sure && rule.effect === "deny";

const isFor = (rule: RuleDraft, tool: string): boolean => textFits(folded(rule.tool), folded(tool));

/** A match inside a script file is only asked about, never denied, since that branch of it may not run. */
function breachOf(rule: RuleDraft, likeness: number, script: string | undefined): Breach[] {
  if (!script) return likeness ? [{ rule, sure: likeness === YES }] : [];
  return likeness === YES ? [{ rule, sure: false, how: `That is in ${oneLine(script, 60)}.` }] : [];
}

function reachesInto(project: string, { args, cwd }: Invocation): boolean {
  const paths = [".", ...args.map(({ text }) => text.replace(/^--[\w-]+=/, ""))];
  return paths.map((path) => locate(path, cwd)).some(possiblyAt(`${project}/**`, "/"));
}

function commandBreaches(rule: RuleDraft, invocations: Invocation[], folders: Folders): Breach[] {
  const bases = [rule.project ?? folders.session, folders.current];
  const switched = invocations.findIndex(
    (one) => one.program === "git" && /^(checkout|switch|branch|rebase|config)$/.test(readGit(one).verb),
  );
  return invocations.flatMap((invocation, at) => {
    const context = { bases, mayHaveSwitched: switched >= 0 && switched < at };
    const likeness = rule.pattern ? commandLikeness(readPattern(rule.pattern), invocation, context) : YES;
    const holds = likeness && (isAtHome(rule, folders) || reachesInto(rule.project ?? "", invocation));
    return breachOf(rule, holds ? likeness : NO, invocation.script);
  });
}

function hostLikeness(pattern: string, address: string): number {
  const url = URL.parse(address);
  const hosts = url ? [url.host, url.hostname.replace(/\.$/, "")] : [];
  if (hosts.some((host) => textFits(pattern, host))) return YES;
  const site = `*.${pattern.replace(/^(\*|www)\./, "")}`;
  return hosts.some((host) => textFits(site, `.${host}`)) ? MAYBE : NO;
}

function hostBreaches(rule: RuleDraft, act: Act, invocations: Invocation[]): Breach[] {
  if (act.type === "fetch") return breachOf(rule, hostLikeness(rule.pattern, act.url), undefined);
  return invocations
    .filter(({ program }) => /^(curl|wget|https?|xh)$/.test(program))
    .flatMap(({ args, script }) =>
      args.flatMap(({ text }) =>
        breachOf(rule, hostLikeness(rule.pattern, text.includes("://") ? text : `http://${text}`), script),
      ),
    );
}

function ownTouches(act: Act, cwd: string): Touch[] {
  if (act.type === "read" || act.type === "write")
    return [{ access: act.type, path: act.path, cwd, sure: true }];
  if (act.type !== "search") return [];
  const only = act.only && !act.only.startsWith("!") ? withoutBraces(act.only.replace(/^.*\//, "")) : [];
  return [
    { access: "read", path: act.path, cwd, sure: true, only, among: only.length ? "all" : "unignored" },
  ];
}

/** All that can be told without searching a folder. */
function inspect(rules: RuleDraft[], act: Act, folders: Folders): { breaches: Breach[]; open: Suspicion[] } {
  const { invocations, unreadable } =
    act.type === "command" ? walk(act.command, folders.current, folders.session) : { invocations: [] };
  const touches: Sourced<Touch>[] = [
    ...ownTouches(act, folders.current),
    ...invocations.flatMap((one) => touchesOf(one).map((touch) => ({ ...touch, script: one.script }))),
  ];
  const open: Suspicion[] = [];

  function fileBreaches(rule: RuleDraft): Breach[] {
    const own = touches.filter(({ access }) => RULE_TOOLS[access] === rule.tool);
    if (!own.length) return [];
    const guard = fileGuard(rule, folders);
    return own.flatMap((touch) => {
      // With no pattern every word is a guarded file, so a mere mention says nothing.
      if (!rule.pattern && !touch.sure) return [];
      if (isNamed(guard, touch)) return breachOf(rule, touch.sure ? YES : MAYBE, touch.script);
      if (!touch.script || (touch.sure && !touch.dotted)) open.push(...suspicions(guard, touch));
      return [];
    });
  }

  function breachesOf(rule: RuleDraft): Breach[] {
    const atHome = isAtHome(rule, folders);
    const isOfKind = isFor(rule, act.tool) || (act.type !== "other" && isFor(rule, RULE_TOOLS[act.type]));
    if (!rule.pattern && isOfKind && atHome) return [{ rule, sure: true }];
    const blind = unreadable && atHome && rule.pattern ? [{ rule, sure: false, how: unreadable }] : [];
    if (rule.tool === RULE_TOOLS.command) return [...commandBreaches(rule, invocations, folders), ...blind];
    if (rule.tool === RULE_TOOLS.fetch)
      return atHome && rule.pattern ? hostBreaches(rule, act, invocations) : [];
    return [...fileBreaches(rule), ...blind];
  }

  return { breaches: rules.flatMap(breachesOf), open };
}

/** One search serves every rule that would look in the same place. */
async function searchFor(open: Suspicion[], { session }: Folders): Promise<Breach[]> {
  const keyOf = ({ folder, among, depth }: Search): string => `${among} ${depth} ${folder}`;
  const searches = new Map<string, Search>();
  for (const { search: one } of open)
    searches.set(keyOf(one), { ...one, names: [...(searches.get(keyOf(one))?.names ?? []), ...one.names] });
  const started = new Map(
    [...searches].slice(0, MAX_FOLDER_SEARCHES).map(([key, one]) => [key, search(one)]),
  );

  const found = open.map(async ({ guard, touch, folder, wildcards, search: own }): Promise<Breach[]> => {
    const { rule } = guard;
    const guarded = (await started.get(keyOf(own)))?.filter((path) => guard.isAt(placeAt(path)));
    if (!guarded || guarded.length > MAX_COMMAND_WORDS)
      return [{ rule, sure: false, how: "It goes through more files than could be checked." }];
    const reached = await withLookups(session, () =>
      guarded.find((path) => isReached(path, kindOf(path) !== "folder", folder, wildcards, touch)),
    );
    return reached
      ? [{ rule, sure: false, how: `It takes in ${oneLine(relative(session, reached), 80)}.` }]
      : [];
  });
  return (await Promise.all(found)).flat();
}

/** The denies and asks that a call breaks, or may break. */
export async function findBreaches(rules: RuleDraft[], act: Act, folders: Folders): Promise<Breach[]> {
  const { breaches, open } = await withLookups(folders.session, () => inspect(rules, act, folders));
  return breaches.some(isDenial) ? breaches : [...breaches, ...(await searchFor(open, folders))];
}

/** Those that the call's own words show, with no look at a file. */
export function breachesInWords(rules: RuleDraft[], act: Act, folders: Folders): Breach[] {
  return withoutLookups(() => inspect(rules, act, folders)).breaches;
}
