import type { ChildProcess } from "node:child_process";
import { rmSync } from "node:fs";
import { MAX_ENTRY_CHARACTERS } from "../../shared/loop/limits.ts";
import { formatDuration } from "../../shared/platform/duration.ts";
import { entriesOf, type HeadlessResult, refusalsOf, resultOf } from "../agents/claude/headless/output.ts";
import { listProcesses } from "../platform/processes.ts";
import { BUS, CONFIG_FILE } from "./bus.ts";
import { endFamily, isLeader } from "./family.ts";
import type { OpenRun, RunRow } from "./ledger.ts";
import { lastLines, outputPath } from "./output.ts";
import type { LoopParts } from "./parts.ts";
import { watchProcess } from "./process-watch.ts";

type Ending = Pick<RunRow, "outcome" | "problem">;

function judge({ rateLimited, failure }: HeadlessResult): Ending {
  if (rateLimited) return { outcome: "rate_limited", problem: failure };
  return failure === null
    ? { outcome: "ok", problem: null }
    : { outcome: "failed", problem: `Claude Code failed: ${failure}` };
}

/** Adds Claude Code's last words, such as an option that it does not know. */
function explain({ outcome, problem }: Ending, lines: string[]): Ending {
  const last = lines.flatMap(entriesOf).at(-1);
  const said = last?.kind === "error" ? ` ${last.text.slice(0, MAX_ENTRY_CHARACTERS)}` : "";
  return { outcome, problem: problem && problem + said };
}

/** A role's process while it runs. With no `child`, it is one that an earlier server started. */
export class ActiveRun {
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
    const limit = formatDuration(deadline - run.startedAt);
    const late = `The run passed its time limit of ${limit}. That is "timeLimitMinutes" in ${BUS}/${CONFIG_FILE}.`;
    this.#timers.push(setTimeout(() => fail(late), Math.max(0, deadline - Date.now())));
    if (!child) this.#lookForIt();
    if (!child && run.pid) this.#timers.push(watchProcess(run.pid, () => this.#lookForIt()));
    child?.on("error", ({ message }) => fail(`Claude Code did not start: ${message}.`));
    child?.on("exit", (status, signal) =>
      fail(`Claude Code ended with no result (${signal ?? `exit status ${status}`}).`),
    );
    child?.unref();
  }

  get isOver(): boolean {
    return this.#cut !== undefined;
  }

  /** Ends every process of the run, and completes its row in the ledger. */
  async end(): Promise<void> {
    const cut = this.#cut ?? { outcome: "stopped", problem: null };
    const { core, ledger } = this.#parts;
    this.dispose();
    await endFamily(this.run);
    const lines = lastLines(outputPath(core.home, this.run.id));
    const result = resultOf(lines);
    const ending = result ? judge(result) : explain(cut, lines);
    const { inputTokens, outputTokens, costUsd, resetsAt } = result ?? {};
    const spent = { inputTokens, outputTokens, costUsd, resetsAt };
    ledger.update(this.run.id, { ...ending, ...spent, refusals: refusalsOf(lines), endedAt: Date.now() });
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
