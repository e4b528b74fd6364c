import type { Rule, RuleDraft, RuleList } from "../../../shared/inbox/rules/contract.ts";
import type { SessionParts } from "../../sessions/index.ts";
import type { ListedSession } from "../../sessions/sessions.ts";
import { isGuard, type RuleBook } from "./book.ts";

/** Has each deny and ask, and each session of an agent that can get past them, say what is not covered. */
export function discloseGaps({ agents, sessions, reconciler }: SessionParts, book: RuleBook) {
  function mark(session: ListedSession): void {
    const gap = agents.of(session)?.notCovered;
    const notCovered = gap && book.all().some(isGuard) ? gap() : undefined;
    if (notCovered !== session.notCovered) sessions.update(session, { notCovered });
  }
  reconciler.on("looked", mark);

  function gapsOf(rule: RuleDraft): string | undefined {
    const gaps = isGuard(rule) ? agents.all.flatMap((agent) => agent.notCovered?.() ?? []) : [];
    return gaps.join(" ") || undefined;
  }
  const withGaps = (rule: Rule): Rule => ({ ...rule, notCovered: gapsOf(rule) });
  return {
    gapsOf,
    /** Also brings the sessions up to date, since the list may just have changed. */
    disclose({ rules, fromHome }: RuleList): RuleList {
      sessions.live().forEach(mark);
      return { rules: rules.map(withGaps), fromHome: fromHome?.map(withGaps) };
    },
  };
}
