import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../../shared/errors.ts";
import type { MirrorStatus } from "../../../shared/todos/contract.ts";
import {
  MIRROR_FIRST_RETRY_MS,
  MIRROR_MAX_RETRY_MS,
  MIRROR_MAX_WAIT_MS,
  MIRROR_QUIET_MS,
} from "../../../shared/todos/limits.ts";
import type { Goal } from "./sync.ts";

export type MirrorHealth = Pick<MirrorStatus, "state" | "problem" | "retryAt">;

interface Parts {
  /** Whether reminders from an earlier run may still be there. */
  hasHistory: boolean;
  reach(goal: Goal): Promise<void>;
  onHealth(health: MirrorHealth): void;
}

const isEmpty = ({ reminders, sweep }: Goal): boolean =>
  !sweep && [...reminders.values()].every((list) => !list.length);

function problemOf(error: Error): MirrorStatus["problem"] {
  if (error instanceof AppError) return { code: error.code, message: error.message };
  return { code: "mirror_failed", message: `The todos could not be mirrored: ${error.message}` };
}

/** Decides when the mirror is written: once for a burst, one run at a time, with backoff after a failure. */
export class Mirror {
  readonly #parts: Parts;
  #goal: Goal | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** When the oldest change that no run has taken up was made. */
  #waitingSince: number | undefined;
  #failures = 0;
  #running = false;
  /** A person asked for a sync during one, which may have begun before they fixed the problem. */
  #askedAgain = false;
  #stopped = false;
  /** Who waits for the result of the next run that begins. */
  readonly #askers: ((problem: MirrorStatus["problem"]) => void)[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  want(goal: Goal): void {
    const before = this.#goal;
    this.#goal = goal;
    const newSweep = goal.sweep && goal.sweep.before !== before?.sweep?.before;
    if (!newSweep && isDeepStrictEqual(goal.reminders, before?.reminders)) return;
    // Someone who never has a todo is never asked for the Automation permission.
    if (!before && isEmpty(goal) && !this.#parts.hasHistory) return;
    this.#waitingSince ??= Date.now();
    if (!this.#running && !this.#failures) this.#runWhenQuiet(this.#waitingSince);
  }

  runNow(): void {
    this.#askedAgain = this.#running;
    this.#report("behind");
    if (!this.#running) this.#runIn(0);
  }

  /** Syncs afresh, and resolves with that sync's problem, if it has one. */
  tryNow(): Promise<MirrorStatus["problem"]> {
    this.runNow();
    return new Promise((resolve) => this.#askers.push(resolve));
  }

  dispose(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #report(state: "behind" | "current"): void {
    this.#parts.onHealth({ state, problem: null, retryAt: null });
  }

  #runWhenQuiet(since: number): void {
    this.#report("behind");
    this.#runIn(Math.max(0, Math.min(MIRROR_QUIET_MS, since + MIRROR_MAX_WAIT_MS - Date.now())));
  }

  #runIn(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#stopped) this.#timer = setTimeout(() => this.#run(), ms);
  }

  async #run(): Promise<void> {
    if (!this.#goal) return;
    this.#running = true;
    this.#waitingSince = undefined;
    const askers = this.#askers.splice(0);
    const problem = await this.#parts.reach(this.#goal).then(() => null, problemOf);
    for (const tell of askers) tell(problem);
    this.#running = false;
    if (this.#stopped) return;
    this.#failures = problem ? this.#failures + 1 : 0;
    if (this.#askedAgain) this.runNow();
    else if (problem) {
      const wait = Math.min(MIRROR_MAX_RETRY_MS, MIRROR_FIRST_RETRY_MS * 2 ** (this.#failures - 1));
      this.#parts.onHealth({ state: "failing", problem, retryAt: Date.now() + wait });
      this.#runIn(wait);
    } else if (this.#waitingSince === undefined) this.#report("current");
    else this.#runWhenQuiet(this.#waitingSince);
  }
}
