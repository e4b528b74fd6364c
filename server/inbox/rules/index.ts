import type { Act, Folders } from "../../../shared/inbox/rules/act.ts";
import type { Rule } from "../../../shared/inbox/rules/contract.ts";
import { MAX_RULES } from "../../../shared/inbox/rules/limits.ts";
import { hasLockFile } from "../../access/lock-file.ts";
import type { Tools } from "../../agents/agent.ts";
import type { Rules, Ruling } from "../../agents/requests.ts";
import type { SessionParts } from "../../sessions/index.ts";
import type { Core } from "../../transport/core.ts";
import { isGuard, type RuleBook } from "./book.ts";
import { discloseGaps } from "./coverage.ts";
import { keepLapses } from "./lapses.ts";

const SILENT: Ruling = { effect: undefined, why: "" };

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

  async function apply(chosen: Rule[], act: Act, folders: Folders): Promise<Ruling> {
    if (calledTools.size < MAX_RULES) calledTools.add(act.tool);
    return chosen.length ? (await import("./in-time.ts")).ruleInTime(chosen, act, folders, log) : SILENT;
  }
  // Calls pile up while the server starts, and the first of them should not pay for this.
  if (book.all().length) void import("./in-time.ts");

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
