import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Run } from "../../shared/loop/contract.ts";
import type { RepoSnapshot } from "./repo-checks.ts";

/** Files of `_bus` by their path in it. Null is a file that does not exist. */
export type Texts = Record<string, string | null>;

export const loops = sqliteTable("loops", {
  id: text("id").primaryKey(),
  repo: text("repo").notNull().unique(),
  /** While a gate asks whether an edit was the person's: the files with the edit, and without it. */
  doubted: text("doubted", { mode: "json" }).$type<{ keep: Texts; undo: Texts }>(),
});

/** The files of `_bus` as the runner or a person last left them. */
export const loopFiles = sqliteTable(
  "loop_files",
  {
    loopId: text("loop_id")
      .notNull()
      .references(() => loops.id, { onDelete: "cascade" }),
    path: text("path").notNull(),
    text: text("text"),
  },
  (table) => [primaryKey({ columns: [table.loopId, table.path] })],
);

/** The ledger. Its rows outlive their loop, since the quota was spent all the same. */
export const loopRuns = sqliteTable(
  "loop_runs",
  {
    id: text("id").primaryKey(),
    loopId: text("loop_id").notNull(),
    ticket: text("ticket").notNull(),
    round: integer("round").notNull(),
    role: text("role").$type<Run["role"]>().notNull(),
    stage: text("stage").$type<Run["stage"]>().notNull(),
    agent: text("agent").notNull().default("claude"),
    model: text("model").notNull(),
    startedAt: integer("started_at").notNull(),
    /** Set once none of its processes is left. */
    endedAt: integer("ended_at"),
    inputTokens: integer("input_tokens").notNull().default(0),
    outputTokens: integer("output_tokens").notNull().default(0),
    costUsd: real("cost_usd").notNull().default(0),
    outcome: text("outcome").$type<NonNullable<Run["outcome"]>>(),
    problem: text("problem"),
    refusals: text("refusals", { mode: "json" }).$type<string[]>().notNull().default([]),
    resetsAt: integer("resets_at"),
    /**
     * What is needed to finish the run after a restart. Null once its result has been applied to the baton.
     */
    open: text("open", { mode: "json" }).$type<{
      position: string;
      deadline: number;
      before: RepoSnapshot;
      scratch: string;
      /**
       * When its process started, on the process table's clock. On Linux, `startMark` identifies it without a
       * clock.
       */
      bornAt?: number;
      startMark?: string;
    }>(),
    pid: integer("pid"),
  },
  (table) => [index("loop_runs_loop").on(table.loopId, table.startedAt)],
);
