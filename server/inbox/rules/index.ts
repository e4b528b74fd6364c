import type { Act, Folders } from "../../../shared/inbox/rules/act.ts";
import type { Rule } from "../../../shared/inbox/rules/contract.ts";
import { DECISION_MS, MAX_RULES } from "../../../shared/inbox/rules/limits.ts";
import { hasLockFile } from "../../access/lock-file.ts";
import type { Tools } from "../../agents/agent.ts";
import type { Rules, Ruling } from "../../agents/requests.ts";
import type { SessionParts } from "../../sessions/index.ts";
import type { Core } from "../../transport/core.ts";
import { isGuard, type RuleBook } from "./book.ts";
import { discloseGaps } from "./coverage.ts";
import { keepLapses } from "./lapses.ts";

const SILENT: Ruling = { effect: undefined, why: "" };
const UNCHECKED: Ruling = { effect: "ask", why: "It could not be checked against the rules." };

/** The shell parser is imported when first needed, since most servers have no rule. */
export function startRules(core: Core, sessionParts: SessionParts, book: RuleBook): Rules {
  const { api, db, home, log } = core;
  const { agents } = sessionParts;
  const { disclose, gapsOf } = discloseGaps(sessionParts, book);
  const guards = (): Rule[] => book.all().filter(isGuard);
  const addLapse = keepLapses(core);
  const tools = (): Tools[] => agents.all.flatMap((agent) => agent.tools ?? []);
  const calledTools = new Set<string>();

  api.handle("GET /api/rules", () => disclose(book.list()));

  api.handle("POST /api/rules", async ({ body: { replaces, ...draft }, device }) => {
    const rule = await (await import("./tidy.ts")).tidy(draft, tools(), calledTools);
    const list = await book.change({ remove: replaces, add: rule });
    log.info({ device: device.id, effect: rule.effect, tool: rule.tool }, "a rule was saved");
    return disclose(list);
  });

  api.handle("DELETE /api/rules/:id", async ({ params: { id } }) =>
    disclose(await book.change({ remove: id })),
  );

  api.handle("POST /api/rules/trial", async ({ body: { replaces, ...draft } }) => {
    const [{ tidy }, { tryRule }] = await Promise.all([import("./tidy.ts"), import("./trial.ts")]);
    const others = book.all().filter(({ id }) => id !== replaces);
    const rule = await tidy(draft, tools(), calledTools);
    return { ...(await tryRule(db, tools(), rule, others)), notCovered: gapsOf(rule) };
  });

  /** A call that cannot be checked in time is asked, unless no rule could have stopped it. */
  async function apply(chosen: Rule[], act: Act, folders: Folders): Promise<Ruling> {
    if (calledTools.size < MAX_RULES) calledTools.add(act.tool);
    if (!chosen.length) return SILENT;
    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error("It took too long.")), DECISION_MS);
    });
    try {
      const decided = import("./decide.ts").then(({ decide }) => decide(chosen, act, folders));
      return await Promise.race([decided, overdue]);
    } catch (err) {
      log.error({ err }, "the rules could not be applied");
      return chosen.some(isGuard) ? UNCHECKED : SILENT;
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    guard: (act, folders) => apply(guards(), act, folders),
    // Whoever had the lost device could have saved an allow.
    answer: (act, folders) =>
      apply(hasLockFile(home) || book.isHomeLocked() ? guards() : book.all(), act, folders),
    noteLapse(lapse) {
      if (guards().length) addLapse(lapse);
    },
  };
}
