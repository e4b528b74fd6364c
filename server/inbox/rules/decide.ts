import type { Act, Folders } from "../../../shared/inbox/rules/act.ts";
import type { Effect, RuleDraft } from "../../../shared/inbox/rules/contract.ts";
import { describeRule } from "../../../shared/inbox/rules/describe.ts";
import { withLookups } from "../../platform/file-lookups.ts";
import { coverage } from "./allows.ts";
import { breachesInWords, findBreaches, isDenial } from "./guards/breaches.ts";
import { realPath } from "./syntax/paths.ts";

export interface Decision {
  /** Undefined when the rules leave the call to the agent's own mode and settings. */
  effect: Effect | undefined;
  /** Every rule that matched some part of the call. */
  matched: RuleDraft[];
  /** The rules that gave the answer, or why there is none. */
  why: string;
}

/** A deny that the call's words plainly break. It holds even if no file can be looked at. */
export function denyByWords(rules: RuleDraft[], act: Act, folders: Folders): Decision | undefined {
  const denies = rules.filter(({ effect }) => effect === "deny");
  const rule = breachesInWords(denies, act, folders).find(isDenial)?.rule;
  return rule && { effect: "deny", matched: [rule], why: describeRule(rule) };
}

/** Deny wins, then ask. What may break a deny is asked. An allow needs all of the call covered. */
export async function decide(rules: RuleDraft[], act: Act, written: Folders): Promise<Decision> {
  const [session, current] = await withLookups(written.session, () =>
    [written.session, written.current].map(realPath),
  );
  const folders = { session: session ?? written.session, current: current ?? written.current };
  const allows = rules.filter(({ effect }) => effect === "allow");
  const guards = rules.filter(({ effect }) => effect !== "allow");
  const [breaches, covered] = await Promise.all([
    guards.length ? findBreaches(guards, act, folders) : [],
    allows.length ? withLookups(folders.session, () => coverage(allows, act, folders)) : undefined,
  ]);
  const matched = [...(covered?.matched ?? []), ...breaches.map(({ rule }) => rule)];

  const denial = breaches.find(isDenial);
  if (denial) return { effect: "deny", matched, why: describeRule(denial.rule) };
  const breach = breaches.find(({ sure }) => sure) ?? breaches[0];
  if (breach) {
    const why = `It ${breach.sure ? "matches" : "may match"} “${describeRule(breach.rule)}”.`;
    return { effect: "ask", matched, why: breach.how ? `${why} ${breach.how}` : why };
  }
  if (!session || !current) return { effect: undefined, matched, why: "Its folder cannot be read." };
  if (!covered || covered.gap)
    return { effect: undefined, matched, why: covered?.gap ?? "No rule allows it." };
  return { effect: "allow", matched, why: matched.map(describeRule).join(", ") };
}
