import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { formatDuration } from "../../shared/duration.ts";
import type { Baton, Stage } from "../../shared/loop/baton.ts";
import type { Activity } from "../../shared/loop/contract.ts";
import { blockedGate } from "../../shared/loop/gates.ts";
import { RECHECK_MS } from "../../shared/loop/limits.ts";
import { dueStage } from "../../shared/loop/stages.ts";
import { inputsOf } from "./briefs.ts";
import { CONFIG_FILE } from "./bus.ts";
import { type LoopConfig, parseLoopConfig } from "./config.ts";
import { findObstacle } from "./guards.ts";
import { prepareTurn } from "./launch.ts";
import type { LoopParts } from "./parts.ts";
import { watchProcess } from "./process-watch.ts";
import type { Turn } from "./turn.ts";

// Timers stand still while a laptop sleeps, so a long rest looks at the clock now and then.
const REST_RECHECK_MS = 60_000;

type Delay = Exclude<Activity, { kind: "running" }>;

/** Starts the turn that is due, once nothing stands in its way. */
export class Starter {
  /** Why the turn that is due has not started. */
  delay: Delay | null = null;
  readonly #parts: LoopParts;
  #timer: NodeJS.Timeout | undefined;
  #toldOfStarving = false;
  #skipRest = false;

  constructor(parts: LoopParts) {
    this.#parts = parts;
  }

  /** Lets the next turn run although the loop rests. */
  cutRestShort(): void {
    this.#skipRest = this.delay?.kind === "resting";
  }

  async startIfDue(): Promise<Turn | undefined> {
    const { keeper } = this.#parts;
    const baton = keeper.current();
    const stage = dueStage(baton);
    this.dispose();
    const next = stage && (await this.#prepare(baton, stage).catch((error: Error) => error));
    // A person may have edited the baton meanwhile.
    if (!isDeepStrictEqual(keeper.current(), baton)) return this.startIfDue();
    this.delay = next && "kind" in next ? next : null;
    if (this.delay) return undefined;
    this.#toldOfStarving = this.#skipRest = false;
    try {
      if (next instanceof Error) throw next;
      return typeof next === "function" ? next() : undefined;
    } catch (error) {
      keeper.move({ type: "held", gate: blockedGate((error as Error).message) });
      return undefined;
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  /** Throws what a person has to fix. With a delay, it has arranged to be woken. */
  async #prepare(baton: Baton, stage: Stage): Promise<(() => Turn) | Delay | undefined> {
    const { files, keeper, ledger, wake } = this.#parts;
    if (!keeper.review(inputsOf(baton, stage))) return undefined;
    const config = parseLoopConfig(files.read(CONFIG_FILE));
    const until = ledger.usage(config.quota).restUntil;
    if (until && !this.#skipRest) {
      this.#timer = setTimeout(wake, Math.min(until - Date.now(), REST_RECHECK_MS));
      return { kind: "resting", until, reason: "Leaving the rest of the quota to you." };
    }
    const obstacle = await findObstacle(files.repo, baton, config);
    if (!obstacle) return prepareTurn(this.#parts, baton, stage, config);
    if ("blocked" in obstacle) throw new Error(obstacle.blocked);
    const since = this.delay?.kind === "waiting" ? this.delay.since : Date.now();
    this.#tellIfStarving(obstacle.wait, Date.now() - since, config);
    this.#timer = obstacle.pid ? watchProcess(obstacle.pid, wake) : setTimeout(wake, RECHECK_MS);
    return { kind: "waiting", since, reason: obstacle.wait };
  }

  #tellIfStarving(reason: string, waitedMs: number, config: LoopConfig): void {
    if (this.#toldOfStarving || waitedMs < config.starvedAfterMinutes * 60_000) return;
    this.#toldOfStarving = true;
    const { id, files, notifier } = this.#parts;
    const title = `${basename(files.repo)}: the loop has waited ${formatDuration(waitedMs)}`;
    notifier.notify({
      topic: "waiting",
      title,
      body: reason,
      discreet: "A loop is held up.",
      path: `/loops/${id}`,
    });
  }
}
