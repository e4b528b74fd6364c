import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import { type HomeRules, Rule, type RuleDraft, type RuleList } from "../../../shared/inbox/rules/contract.ts";
import { MAX_RULES } from "../../../shared/inbox/rules/limits.ts";
import type { Database } from "../../platform/database.ts";
import { newId } from "../../platform/ids.ts";
import { type JsonFile, jsonFile } from "../../platform/json-file.ts";
import type { Core } from "../../transport/core.ts";
import { forThisMachine } from "./portable.ts";
import { rules as table } from "./tables.ts";

export const isGuard = ({ effect }: RuleDraft): boolean => effect !== "allow";

const Copy = z.object({ rules: z.array(Rule), locked: z.boolean() });
type Copy = z.infer<typeof Copy>;

const says = ({ id: _id, ...rule }: Rule, draft: RuleDraft): boolean => isDeepStrictEqual(rule, draft);

/** The rules that hold here: this machine's own, and a copy of its home's rules for all projects. */
export class RuleBook {
  /** Awaited before a change is confirmed. */
  afterChange = async (): Promise<void> => {};
  readonly #db: Database;
  readonly #hasHome: () => boolean;
  readonly #file: JsonFile<Copy>;
  #own: Rule[];
  #copy: Copy;

  constructor({ db, home, log }: Core, hasHome: () => boolean) {
    this.#db = db;
    this.#hasHome = hasHome;
    this.#file = jsonFile(join(home, "rules-from-home.json"), Copy, log);
    this.#own = db.select().from(table).all();
    this.#copy = this.#file.read() ?? { rules: [], locked: false };
  }

  /**
   * Those that can be changed here. A former home's denies and asks are among them: an agent can run
   * `machine remove`, and must not get past a rule that way.
   */
  own(): Rule[] {
    return this.#hasHome() ? this.#own : [...this.#own, ...this.#copy.rules.filter(isGuard)];
  }

  list(): RuleList {
    return this.#hasHome() ? { rules: this.#own, fromHome: this.#copy.rules } : { rules: this.own() };
  }

  all(): Rule[] {
    const { rules, fromHome = [] } = this.list();
    return [...rules, ...fromHome];
  }

  /** A rule that is there already is not added again. */
  async change({ remove, add }: { remove?: string; add?: RuleDraft }): Promise<RuleList> {
    const isCopied = this.#copy.rules.some(({ id }) => id === remove);
    if (isCopied && this.#hasHome()) throw new AppError("rule_of_home");
    const others = this.own().filter(({ id }) => id !== remove);
    const isNew = add && !others.some((rule) => says(rule, add));
    if (isNew && others.length >= MAX_RULES) throw new AppError("too_many_rules");
    this.#db.transaction((change) => {
      if (remove) change.delete(table).where(eq(table.id, remove)).run();
      if (isNew)
        change
          .insert(table)
          .values({ id: newId(), ...add })
          .run();
    });
    this.#own = this.#db.select().from(table).all();
    if (isCopied)
      this.#keepCopy({ ...this.#copy, rules: this.#copy.rules.filter(({ id }) => id !== remove) });
    await this.afterChange();
    return this.list();
  }

  /** Throws if the copy would not outlast a restart. It holds until then all the same. */
  copyFromHome({ rules, locked }: HomeRules): void {
    this.#keepCopy({ rules: rules.map((rule) => ({ id: newId(), ...forThisMachine(rule) })), locked });
  }

  /** As last heard. */
  isHomeLocked(): boolean {
    return this.#copy.locked && this.#hasHome();
  }

  /** Until the home says otherwise. */
  forgetHomesLock(): void {
    if (this.#copy.locked) this.#keepCopy({ ...this.#copy, locked: false });
  }

  #keepCopy(copy: Copy): void {
    this.#copy = copy;
    this.#file.write(copy);
  }
}
