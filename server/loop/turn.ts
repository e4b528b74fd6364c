import type { ChildProcess } from "node:child_process";
import { rmSync } from "node:fs";
import { formatDuration } from "../../shared/duration.ts";
import { RECHECK_MS } from "../../shared/loop/limits.ts";
import { entriesOf, type HeadlessResult, resultOf } from "../claude/headless-output.ts";
import { listProcesses } from "../core/processes.ts";
import { endFamily, isLeader } from "./family.ts";
import type { OpenRun, RunRow } from "./ledger.ts";
import { lastLines, outputPath } from "./output.ts";
import type { LoopParts } from "./parts.ts";

type Ending = Pick<RunRow, "outcome" | "problem">;

function judge({ rateLimited, failure }: HeadlessResult): Ending {
  if (rateLimited) return { outcome: "rate_limited", problem: failure };
  return failure === null
    ? { outcome: "ok", problem: null }
    : { outcome: "failed", problem: `Claude Code failed: ${failure}` };
}

/** A role's process while it runs. With no `child`, it is one that an earlier server started. */
export class Turn {
  readonly run: OpenRun;
  readonly #parts: LoopParts;
  readonly #timers: NodeJS.Timeout[] = [];
  /** Set when it is over: what to record if it left no result. */
  #cut: Ending | undefined;

  constructor(parts: LoopParts, run: OpenRun, child?: ChildProcess) {
    this.#parts = parts;
    this.run = run;
    const fail = (problem: string): void => this.#finish({ outcome: "failed", problem });
    const { deadline } = run.open;
    const late = `The run passed its time limit of ${formatDuration(deadline - run.startedAt)}.`;
    this.#timers.push(setTimeout(() => fail(late), Math.max(0, deadline - Date.now())));
    if (!child) this.#timers.push(setInterval(() => this.#lookForIt(), RECHECK_MS));
    child?.on("error", ({ message }) => fail(`Claude Code did not start: ${message}.`));
    child?.on("exit", (status, signal) =>
      fail(`Claude Code ended with no result (${signal ?? `exit status ${status}`}).`),
    );
    child?.unref();
  }

  get isOver(): boolean {
    return this.#cut !== undefined;
  }

  /** Ends every process of the turn, and completes its row in the ledger. */
  async end(): Promise<void> {
    const cut = this.#cut ?? { outcome: "stopped", problem: null };
    const { core, ledger } = this.#parts;
    this.dispose();
    await endFamily(this.run);
    const lines = lastLines(outputPath(core.home, this.run.id));
    const result = resultOf(lines);
    const endedAt = Date.now();
    if (result) {
      const { inputTokens, outputTokens, costUsd, refusals, resetsAt } = result;
      ledger.update(this.run.id, {
        ...judge(result),
        inputTokens,
        outputTokens,
        costUsd,
        refusals,
        resetsAt,
        endedAt,
      });
    } else {
      const entries = lines.flatMap(entriesOf);
      const refusals = entries.filter(({ kind }) => kind === "refused").map(({ text }) => text);
      const last = entries.at(-1);
      const problem =
        cut.problem && last?.kind === "error" ? `${cut.problem} ${last.text.slice(0, 500)}` : cut.problem;
      ledger.update(this.run.id, { ...cut, problem, refusals, endedAt });
    }
    rmSync(this.run.open.scratch, { recursive: true, force: true });
  }

  /** Stops watching, and leaves the role running. */
  dispose(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }

  async #lookForIt(): Promise<void> {
    const process = (await listProcesses()).get(this.run.pid ?? 0);
    // With the server down too, the machine may have restarted: that is not held against the role.
    if (!process || !isLeader(this.run, process)) this.#finish({ outcome: "interrupted", problem: null });
  }

  #finish(cut: Ending): void {
    this.#cut ??= cut;
    this.#parts.wake();
  }
}
