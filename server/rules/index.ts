import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { AppError } from "../../shared/errors.ts";
import type { Card, Outcome } from "../../shared/inbox/contract.ts";
import type { Rule } from "../../shared/rules/contract.ts";
import { BY_RULE } from "../../shared/rules/describe.ts";
import { MAX_RULES } from "../../shared/rules/limits.ts";
import { subjectOf } from "../claude/rule-subject.ts";
import type { Core } from "../core/core.ts";
import { newId } from "../core/ids.ts";
import { hasLockFile } from "../trust/lock-file.ts";
import type { Folders } from "./decide.ts";
import { rules as table } from "./tables.ts";

export interface Rules {
  any(): boolean;
  /** The answer that the rules give to a card. Undefined, also after any error, means: ask a person. */
  answer(card: Card, folders: Folders): Promise<Outcome | undefined>;
}

/** The shell parser is imported when first needed, since most servers have no rule. */
export function startRules({ api, db, home, log }: Core): Rules {
  const load = (): Rule[] => db.select().from(table).all();
  let rules = load();
  const without = (id: string | undefined): Rule[] => rules.filter((rule) => rule.id !== id);

  api.handle("GET /api/rules", () => ({ rules }));

  api.handle("POST /api/rules", async ({ body: { replaces, ...draft }, device }) => {
    const rule = (await import("./tidy.ts")).tidy(draft);
    const others = without(replaces);
    const isNew = !others.some(({ id: _id, ...other }) => isDeepStrictEqual(other, rule));
    if (isNew && others.length >= MAX_RULES) throw new AppError("too_many_rules");
    db.transaction((change) => {
      if (replaces) change.delete(table).where(eq(table.id, replaces)).run();
      if (isNew)
        change
          .insert(table)
          .values({ id: newId(), ...rule })
          .run();
    });
    log.info({ device: device.id, effect: rule.effect, tool: rule.tool }, "a rule was saved");
    rules = load();
    return { rules };
  });

  api.handle("DELETE /api/rules/:id", ({ params: { id } }) => {
    db.delete(table).where(eq(table.id, id)).run();
    rules = load();
    return { rules };
  });

  api.handle("POST /api/rules/trial", async ({ body: { replaces, ...draft } }) => {
    const [{ tidy }, { tryRule }] = await Promise.all([import("./tidy.ts"), import("./trial.ts")]);
    return tryRule(db, tidy(draft), without(replaces));
  });

  async function answer(card: Card, folders: Folders): Promise<Outcome | undefined> {
    if (card.kind !== "permission") return undefined;
    try {
      const { effect, why } = (await import("./decide.ts")).decide(rules, subjectOf(card.detail), folders);
      // Whoever had the lost device could have saved a rule.
      if (effect === "ask" || (effect === "allow" && hasLockFile(home))) return undefined;
      const message = effect === "deny" ? `The user has a rule against this: ${why}` : undefined;
      return {
        answer: { decision: effect, message },
        deviceId: BY_RULE,
        deviceName: why,
        delivery: "unconfirmed",
      };
    } catch (err) {
      log.error({ err }, "the rules could not be applied, so a person is asked");
      return undefined;
    }
  }

  return { any: () => rules.length > 0, answer };
}
