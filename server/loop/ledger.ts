import { and, desc, eq, gte, isNotNull, isNull, lte, or, sql } from "drizzle-orm";
import type { Run, Usage } from "../../shared/loop/contract.ts";
import { LEDGER_LIFETIME_MS, MAX_LISTED_RUNS } from "../../shared/loop/limits.ts";
import { measureUsage, type QuotaSettings } from "../../shared/loop/quota.ts";
import type { Database } from "../platform/database.ts";
import type { RoleAgents } from "./role-agents.ts";
import { loopRuns } from "./tables.ts";

export type RunRow = typeof loopRuns.$inferSelect;
export type OpenRun = RunRow & { open: NonNullable<RunRow["open"]> };

/** One row for each run of a role, in any loop. */
export class Ledger {
  readonly #db: Database;
  readonly #agents: RoleAgents;

  constructor(db: Database, agents: RoleAgents) {
    this.#agents = agents;
    this.#db = db;
  }

  add(run: typeof loopRuns.$inferInsert & Pick<OpenRun, "open">): OpenRun {
    this.#db
      .delete(loopRuns)
      .where(lte(loopRuns.endedAt, run.startedAt - LEDGER_LIFETIME_MS))
      .run();
    return this.#db.insert(loopRuns).values(run).returning().get() as OpenRun;
  }

  update(id: string, changes: Partial<RunRow>): void {
    this.#db.update(loopRuns).set(changes).where(eq(loopRuns.id, id)).run();
  }

  find(id: string): RunRow | undefined {
    return this.#db.select().from(loopRuns).where(eq(loopRuns.id, id)).get();
  }

  /** The run whose result has not been applied to the baton yet. */
  open(loopId: string): OpenRun | undefined {
    const condition = and(eq(loopRuns.loopId, loopId), isNotNull(loopRuns.open));
    return this.#db.select().from(loopRuns).where(condition).get() as OpenRun | undefined;
  }

  /** The runs of any loop that may have had a process alive at that time. */
  runningAt(time: number): RunRow[] {
    const notOver = or(isNull(loopRuns.endedAt), gte(loopRuns.endedAt, time));
    return this.#db
      .select()
      .from(loopRuns)
      .where(and(lte(loopRuns.startedAt, time), notOver))
      .all();
  }

  /** The latest runs, in the order in which they began. */
  list(loopId: string, ticket?: string): Run[] {
    const condition = and(eq(loopRuns.loopId, loopId), ticket ? eq(loopRuns.ticket, ticket) : undefined);
    const query = this.#db.select().from(loopRuns).where(condition);
    const rows = query.orderBy(desc(loopRuns.startedAt)).limit(MAX_LISTED_RUNS).all();
    return rows.reverse().map(({ loopId: _loop, open: _open, pid: _pid, ...run }) => {
      const { label, headless } = this.#agents.named(run.agent);
      return { ...run, agentLabel: label, hasCost: headless.reportsCost };
    });
  }

  usage(agent: string, settings: QuotaSettings): Usage {
    const { startedAt, endedAt, costUsd, outcome, resetsAt } = loopRuns;
    const tokens = sql<number>`${loopRuns.inputTokens} + ${loopRuns.outputTokens}`;
    const query = this.#db.select({ startedAt, endedAt, costUsd, tokens, outcome, resetsAt }).from(loopRuns);
    const runs = query.where(eq(loopRuns.agent, agent)).orderBy(startedAt).all();
    return measureUsage(
      runs,
      settings,
      Date.now(),
      this.#agents.named(agent).headless.reportsCost ? "usd" : "tokens",
    );
  }
}
