import type { Act, Folders } from "../../../shared/inbox/rules/act.ts";
import type { RuleDraft } from "../../../shared/inbox/rules/contract.ts";
import { DECISION_MS, DENY_BY_WORDS_MS } from "../../../shared/inbox/rules/limits.ts";
import type { Ruling } from "../../agents/requests.ts";
import type { Log } from "../../platform/log.ts";
import { isBlocked } from "../../platform/project-files.ts";
import { decide, denyByWords } from "./decide.ts";

/** Undefined if `work` has not ended by then. */
function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * Rules on a call before its hook gives up, however slow the project's files are. A call that cannot be
 * checked is asked, unless its words break a deny or no rule could have stopped it.
 */
export async function ruleInTime(rules: RuleDraft[], act: Act, folders: Folders, log: Log): Promise<Ruling> {
  try {
    const decided = decide(rules, act, folders).catch((err: unknown) => {
      log[isBlocked(err) ? "warn" : "error"]({ err }, "the rules could not be applied");
      return undefined;
    });
    const ruling =
      (await within(DENY_BY_WORDS_MS, decided)) ??
      denyByWords(rules, act, folders) ??
      (await within(DECISION_MS - DENY_BY_WORDS_MS, decided));
    if (ruling) return ruling;
    log.warn({ folder: folders.session }, "a call could not be checked against the rules");
  } catch (err) {
    log.error({ err }, "the rules could not be applied");
  }
  return rules.some(({ effect }) => effect !== "allow")
    ? { effect: "ask", why: "It could not be checked against the rules." }
    : { effect: undefined, why: "" };
}
