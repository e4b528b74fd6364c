import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Baton, Stage } from "../../shared/loop/baton.ts";
import type { Activity, Rest } from "../../shared/loop/contract.ts";
import { REST_REASONS } from "../../shared/loop/describe.ts";
import { blockedGate } from "../../shared/loop/gates.ts";
import { RECHECK_MS } from "../../shared/loop/limits.ts";
import { ROLE_AT } from "../../shared/loop/role-at.ts";
import { dueStage } from "../../shared/loop/stages.ts";
import { formatDuration } from "../../shared/platform/duration.ts";
import type { ActiveRun } from "./active-run.ts";
import { inputsOf } from "./briefs.ts";
import { CONFIG_FILE } from "./bus.ts";
import { type LoopConfig, parseLoopConfig } from "./config.ts";
import { findObstacle } from "./guards.ts";
import { prepareRun } from "./launch.ts";
import type { LoopParts } from "./parts.ts";
import { watchProcess } from "./process-watch.ts";

// Timers stand still while a laptop sleeps, so a long rest looks at the clock now and then.
const REST_RECHECK_MS = 60_000;

type Delay = Exclude<Activity, { kind: "running" }>;

/** Starts the run that is due, once nothing stands in its way. */
export class Starter {
  /** Why the run that is due has not started. */
  delay: Delay | null = null;
  readonly #parts: LoopParts;
  #timer: NodeJS.Timeout | undefined;
  #toldOfStarving = false;
  #toldOfRestSince = 0;
  #skipRest = false;

  constructor(parts: LoopParts) {
    this.#parts = parts;
  }

  /** Lets the next run start although the loop rests. */
  cutRestShort(): void {
    this.#skipRest = this.delay?.kind === "resting";
  }

  async startIfDue(): Promise<ActiveRun | undefined> {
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

  /** Throws if a person has to fix something. If it returns a delay, a timer is set to try again. */
  async #prepare(baton: Baton, stage: Stage): Promise<(() => ActiveRun) | Delay | undefined> {
    const { agents, files, keeper, ledger, wake } = this.#parts;
    if (!keeper.review(inputsOf(baton, stage))) return undefined;
    const config = parseLoopConfig(files.read(CONFIG_FILE));
    const { rest } = ledger.usage(agents.of(config, ROLE_AT[stage]).name, config.quota);
    if (rest && !this.#skipRest) {
      this.#tellIfLong(rest, config);
      this.#timer = setTimeout(wake, Math.min(rest.until - Date.now(), REST_RECHECK_MS));
      return { kind: "resting", until: rest.until, reason: REST_REASONS[rest.cause] };
    }
    const obstacle = await findObstacle(files.repo, baton, config);
    if (!obstacle) return prepareRun(this.#parts, baton, stage, config);
    if ("blocked" in obstacle) throw new Error(obstacle.blocked);
    const since = this.delay?.kind === "waiting" ? this.delay.since : Date.now();
    this.#tellIfStarving(obstacle.wait, Date.now() - since, config);
    this.#timer = obstacle.pid ? watchProcess(obstacle.pid, wake) : setTimeout(wake, RECHECK_MS);
    return { kind: "waiting", since, reason: obstacle.wait };
  }

  #tellIfStarving(reason: string, waitedMs: number, config: LoopConfig): void {
    if (this.#toldOfStarving || waitedMs < config.starvedAfterMinutes * 60_000) return;
    this.#toldOfStarving = true;
    this.#tell(`the loop has waited ${formatDuration(waitedMs)}`, reason);
  }

  #tellIfLong({ cause, since, until }: Rest, config: LoopConfig): void {
    if (this.#toldOfRestSince === since || until - since < config.starvedAfterMinutes * 60_000) return;
    this.#toldOfRestSince = since;
    const end = new Date(until).toLocaleString(undefined, {
      weekday: "short",
      hour: "numeric",
      minute: "2-digit",
    });
    this.#tell(
      `the loop rests until ${end}`,
      `${REST_REASONS[cause]} Run now, on its page, cuts the rest short.`,
    );
  }

  #tell(news: string, body: string): void {
    const { id, files, notifier } = this.#parts;
    const title = `${basename(files.repo)}: ${news}`;
    notifier.notify({ topic: "waiting", title, body, discreet: "A loop is held up.", path: `/loops/${id}` });
  }
}
