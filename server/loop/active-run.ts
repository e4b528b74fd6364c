import type { ChildProcess } from "node:child_process";
import { rmSync } from "node:fs";
import { MAX_ENTRY_CHARACTERS } from "../../shared/loop/limits.ts";
import { formatDuration } from "../../shared/platform/duration.ts";
import type { HeadlessResult } from "../agents/headless.ts";
import { listProcesses } from "../platform/processes.ts";
import { BUS, CONFIG_FILE } from "./bus.ts";
import type { OpenRun, RunRow } from "./ledger.ts";
import { lastLines, outputPath } from "./output.ts";
import type { LoopParts } from "./parts.ts";
import { watchProcess } from "./process-watch.ts";
import type { RoleAgent } from "./role-agents.ts";
import { endProcesses, isLeader } from "./run-processes.ts";

type Ending = Pick<RunRow, "outcome" | "problem">;

function endingOf({ rateLimited, failure }: HeadlessResult, { label }: RoleAgent): Ending {
  if (rateLimited) return { outcome: "rate_limited", problem: failure };
  return failure === null
    ? { outcome: "ok", problem: null }
    : { outcome: "failed", problem: `${label} failed: ${failure}` };
}

/** Appends the agent's last error to the problem, such as a flag that it does not know. */
function explain({ outcome, problem }: Ending, lines: string[], { headless }: RoleAgent): Ending {
  const last = lines.flatMap(headless.entriesOf).at(-1);
  const said = last?.kind === "error" ? ` ${last.text.slice(0, MAX_ENTRY_CHARACTERS)}` : "";
  return { outcome, problem: problem && problem + said };
}

/** A role's process while it runs. With no `child`, it is one that an earlier server started. */
export class ActiveRun {
  readonly run: OpenRun;
  readonly #parts: LoopParts;
  readonly #timers: NodeJS.Timeout[] = [];
  /** Set once the run is over: the outcome to record if the agent printed no result. */
  #fallback: Ending | undefined;

  constructor(parts: LoopParts, run: OpenRun, child?: ChildProcess) {
    this.#parts = parts;
    this.run = run;
    const fail = (problem: string): void => this.#finish({ outcome: "failed", problem });
    const { label } = parts.agents.named(run.agent);
    const { deadline } = run.open;
    const limit = formatDuration(deadline - run.startedAt);
    const late = `The run passed its time limit of ${limit}. That is "timeLimitMinutes" in ${BUS}/${CONFIG_FILE}.`;
    this.#timers.push(setTimeout(() => fail(late), Math.max(0, deadline - Date.now())));
    if (!child) this.#lookForIt();
    if (!child && run.pid) this.#timers.push(watchProcess(run.pid, () => this.#lookForIt()));
    child?.on("error", ({ message }) => fail(`${label} did not start: ${message}.`));
    child?.on("exit", (status, signal) =>
      fail(`${label} ended with no result (${signal ?? `exit status ${status}`}).`),
    );
    child?.unref();
  }

  get isOver(): boolean {
    return this.#fallback !== undefined;
  }

  /** Ends every process of the run, and completes its row in the ledger. */
  async end(): Promise<void> {
    const fallback = this.#fallback ?? { outcome: "stopped", problem: null };
    const { core, ledger, agents } = this.#parts;
    const agent = agents.named(this.run.agent);
    this.dispose();
    await endProcesses(this.run);
    const lines = lastLines(outputPath(core.home, this.run.id));
    const result = agent.headless.resultOf(lines);
    const ending = result ? endingOf(result, agent) : explain(fallback, lines, agent);
    const { inputTokens, outputTokens, costUsd, resetsAt } = result ?? {};
    const spent = { inputTokens, outputTokens, costUsd, resetsAt };
    ledger.update(this.run.id, {
      ...ending,
      ...spent,
      refusals: agent.headless.refusalsOf(lines),
      endedAt: Date.now(),
    });
    rmSync(this.run.open.scratch, { recursive: true, force: true });
  }

  /** Stops watching, and leaves the role running. */
  dispose(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }

  async #lookForIt(): Promise<void> {
    const process = (await listProcesses()).get(this.run.pid ?? 0);
    // The exit went unseen, perhaps because the machine restarted, so it does not count as the role's
    // failure.
    if (!process || !isLeader(this.run, process)) this.#finish({ outcome: "interrupted", problem: null });
  }

  #finish(fallback: Ending): void {
    this.#fallback ??= fallback;
    this.#parts.wake();
  }
}
