import { existsSync, unwatchFile, watchFile } from "node:fs";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import type { ItemOf } from "../../shared/inbox/contract.ts";
import type { Baton } from "../../shared/loop/baton.ts";
import type { Loop, Order, Release } from "../../shared/loop/contract.ts";
import { BATON_POLL_MS } from "../../shared/loop/limits.ts";
import { positionOf } from "../../shared/loop/stages.ts";
import type { Delivery } from "../agents/requests.ts";
import type { Inbox } from "../inbox/inbox.ts";
import { isBlocked, ProjectFiles } from "../platform/project-files.ts";
import { Queue } from "../platform/queue.ts";
import { ActiveRun } from "./active-run.ts";
import { BatonKeeper, chooseOption } from "./baton-keeper.ts";
import { BATON_FILE, busPath } from "./bus.ts";
import { type Answerer, GateItem, showsGate, showsHalt } from "./gate-item.ts";
import { Halt } from "./halt.ts";
import { assignRole, reopenTicket, startTicket, withdrawFinding } from "./orders.ts";
import type { LoopParts } from "./parts.ts";
import { readRecord } from "./rounds.ts";
import { settle } from "./settle.ts";
import { Starter } from "./starter.ts";

/** Drives one repo's loop. All that it does goes through one queue, so no two steps overlap. */
export class Runner {
  readonly parts: LoopParts;
  readonly #item: GateItem;
  readonly #halt: Halt;
  readonly #starter: Starter;
  #active: ActiveRun | undefined;
  readonly #queue = new Queue();
  #shown: Loop | undefined;
  #disposed = false;
  #isCopied = false;
  /**
   * Counts answers that the inbox has taken and the baton has not. Meanwhile their gate must not get a new
   * item.
   */
  #answering = 0;

  constructor(given: Omit<LoopParts, "keeper" | "wake">, inbox: Inbox) {
    this.#item = new GateItem(inbox, given.id, given.files.repo);
    const keeper = new BatonKeeper(given.files, {
      answered: (answer, by) => this.#item.record(answer, by),
      done: (baton) => this.#announceDone(baton),
    });
    this.parts = { ...given, keeper, wake: () => void this.act(() => {}).catch(() => {}) };
    this.#halt = new Halt(this.parts);
    this.#starter = new Starter(this.parts);
    const run = given.ledger.open(given.id);
    if (run && !run.endedAt) this.#active = new ActiveRun(this.parts, run);
    watchFile(busPath(given.files.repo, BATON_FILE), { interval: BATON_POLL_MS }, this.parts.wake);
    this.parts.wake();
  }

  get view(): Loop {
    const { id, files, keeper } = this.parts;
    const run = this.#active?.run;
    const activity = run
      ? ({ kind: "running", since: run.startedAt, runId: run.id } as const)
      : this.#starter.delay;
    const itemId = this.#item.pending?.id ?? null;
    const problem = this.#halt.gate?.question ?? null;
    return { id, repo: files.repo, baton: keeper.known, problem, activity, itemId };
  }

  /**
   * Throws if the folder hangs. Call it before using `_bus`, whose synchronous reads would stall the server.
   */
  async reach(): Promise<LoopParts> {
    const { repo } = this.parts.files;
    await new ProjectFiles(repo).exists(busPath(repo, BATON_FILE));
    return this.parts;
  }

  /** Brings the loop up to date, does `work` on the baton as it then is, and starts what is due. */
  act<T>(work: (baton: Baton) => T | Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      if (this.#disposed) throw new AppError("server_down");
      try {
        await this.#catchUp();
        return await work(this.parts.keeper.current());
      } finally {
        await this.#carryOn();
      }
    });
  }

  order(order: Order, by: Answerer): Promise<void> {
    const { parts } = this;
    return this.act(async ({ gate, paused }) => {
      switch (order.type) {
        case "start":
          return startTicket(parts, order.ticket);
        case "reopen":
          return reopenTicket(parts, order.name);
        case "withdraw":
          return withdrawFinding(parts, order.finding, by);
        case "assign":
          return assignRole(parts, order);
        case "stop":
          return this.#stop(by);
        case "resume":
          if (gate && !paused)
            throw new AppError("wrong_moment", "A gate is open, and nothing runs. Release it first.");
          if (!paused) this.#starter.cutRestShort();
      }
      parts.keeper.move({ type: order.type });
    });
  }

  /** Whether the item still shows the loop's open gate. Throws if the answer does not fit that gate. */
  async accepts(item: ItemOf<"gate">, answer: Release): Promise<boolean> {
    if (!showsHalt(item))
      return this.act((baton) => showsGate(item, baton) && Boolean(this.parts.keeper.check(answer)));
    await this.act(() => {}).catch(() => {});
    return this.#item.pending?.id === item.id && Boolean(chooseOption(item.detail.gate, answer.option));
  }

  /** Releases the gate that an item showed, once the inbox has taken its answer. */
  deliver(item: ItemOf<"gate">, answer: Release): Promise<Delivery> {
    const { keeper } = this.parts;
    this.#answering++;
    const delivery = showsHalt(item)
      ? this.#queue.run(async (): Promise<Delivery> => {
          if (chooseOption(item.detail.gate, answer.option).effect === "undo") keeper.restore();
          return "taken";
        })
      : this.act((baton): Delivery => {
          if (!showsGate(item, baton)) return "overtaken";
          keeper.release(answer, this.#item.answererOf(item));
          return "taken";
        });
    return delivery.finally(() => {
      this.#answering--;
      this.parts.wake();
    });
  }

  /** A role that is running carries on, and the next server takes it over. */
  async dispose(): Promise<void> {
    this.#disposed = true;
    unwatchFile(busPath(this.parts.files.repo, BATON_FILE), this.parts.wake);
    await this.#queue.settled();
    this.#halt.clear();
    this.#starter.dispose();
    this.#active?.dispose();
  }

  async #stop(by: Answerer): Promise<void> {
    const { keeper } = this.parts;
    if (this.#active) {
      await this.#endRun();
      await this.#catchUp();
      // If the run has just opened a gate, keep it: the person has not seen it yet.
      if (keeper.known.gate) return;
    }
    keeper.stop(by);
  }

  async #endRun(): Promise<void> {
    await this.#active?.end();
    this.#active = undefined;
  }

  async #catchUp(): Promise<void> {
    const { id, files, copy, keeper, ledger } = await this.reach();
    const active = this.#active;
    if (
      active &&
      (active.isOver || keeper.isEdited() || positionOf(keeper.known) !== active.run.open.position)
    )
      await this.#endRun();
    const ended = !this.#active && ledger.open(id);
    if (ended) await settle(this.parts, ended);
    keeper.current();
    // Another loop's role may have deleted files of this `_bus`.
    if (files.doubted) await copy.restoreMissing();
  }

  /** False if the loop has been removed. */
  async #advance(): Promise<boolean> {
    try {
      await this.#catchUp();
      // Makes the first copy of `_bus`. After that, each run updates it as it starts.
      if (!this.#isCopied && !this.#active) await this.parts.copy.update();
      this.#isCopied = true;
      this.#active ??= await this.#starter.startIfDue();
      this.#halt.clear();
      return true;
    } catch (error) {
      if (this.#active || isBlocked(error) || existsSync(busPath(this.parts.files.repo, ""))) throw error;
      await this.parts.forget();
      this.#item.drop();
      return false;
    }
  }

  async #carryOn(): Promise<void> {
    const { core, keeper } = this.parts;
    const halt = this.#halt;
    try {
      if ((await this.#advance().catch((error) => halt.set(error))) === false) return;
      const baton = keeper.known;
      if (!this.#answering && !halt.isNew) this.#item.show({ ...baton, gate: halt.gate ?? baton.gate });
    } catch (error) {
      halt.set(error);
    }
    const { view } = this;
    if (!isDeepStrictEqual(view, this.#shown)) core.link.put("loops", view);
    this.#shown = view;
  }

  #announceDone(baton: Baton): void {
    const { id, files, notifier } = this.parts;
    const title = `${basename(files.repo)}: the loop is done`;
    const waived = readRecord(files, baton).checkWaived ? ", with a check waived" : "";
    const body = `${baton.ticket} was accepted in round ${baton.round}${waived}.`;
    notifier.notify({ topic: "always", title, body, discreet: "A loop is done.", path: `/loops/${id}` });
  }
}
