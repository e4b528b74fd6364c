import { existsSync, unwatchFile, watchFile } from "node:fs";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import type { ItemOf } from "../../shared/inbox/contract.ts";
import type { Baton } from "../../shared/loop/baton.ts";
import type { Loop, Order, Release } from "../../shared/loop/contract.ts";
import { BATON_POLL_MS } from "../../shared/loop/limits.ts";
import { positionOf } from "../../shared/loop/stages.ts";
import { Queue } from "../core/queue.ts";
import type { Delivery, Inbox } from "../inbox/inbox.ts";
import { BatonKeeper } from "./baton-keeper.ts";
import { BATON_FILE, busPath } from "./bus.ts";
import { mirrorGate, pendingGateItem, showsGate } from "./gate-item.ts";
import { currentBranch } from "./git.ts";
import type { LoopParts } from "./parts.ts";
import { addTicket } from "./rounds.ts";
import { settle } from "./settle.ts";
import { Starter } from "./starter.ts";
import { Turn } from "./turn.ts";

/** Drives one repo's loop. All that it does goes through one queue, so no two steps overlap. */
export class Runner {
  readonly parts: LoopParts;
  readonly #inbox: Inbox;
  readonly #starter: Starter;
  #turn: Turn | undefined;
  #problem: string | null = null;
  readonly #queue = new Queue();
  #shown: Loop | undefined;
  #disposed = false;
  /** Answers on their way to the baton. Their gate has left the inbox, and must not come back as new. */
  #answering = 0;

  constructor(given: Omit<LoopParts, "keeper" | "wake">, inbox: Inbox) {
    const keeper = new BatonKeeper(given.files, (baton) => this.#announceDone(baton));
    this.parts = { ...given, keeper, wake: () => void this.act(() => {}).catch(() => {}) };
    this.#inbox = inbox;
    this.#starter = new Starter(this.parts);
    const run = given.ledger.open(given.id);
    if (run && !run.endedAt) this.#turn = new Turn(this.parts, run);
    watchFile(busPath(given.files.repo, BATON_FILE), { interval: BATON_POLL_MS }, this.parts.wake);
    this.parts.wake();
  }

  get view(): Loop {
    const { id, files, keeper } = this.parts;
    const run = this.#turn?.run;
    const activity = run
      ? ({ kind: "running", since: run.startedAt, runId: run.id } as const)
      : this.#starter.delay;
    const itemId = pendingGateItem(this.#inbox, id)?.id ?? null;
    return { id, repo: files.repo, baton: keeper.known, problem: this.#problem, activity, itemId };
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

  order(order: Order): Promise<void> {
    const { files, keeper } = this.parts;
    return this.act(async ({ gate, paused }) => {
      if (gate && (order.type === "start" || (order.type === "resume" && !paused)))
        throw new AppError("wrong_moment", "A gate is open, and nothing runs. Release it first.");
      if (order.type === "resume" && !paused) this.#starter.cutRestShort();
      if (order.type === "stop" && this.#turn) {
        await this.#endTurn();
        await this.#catchUp();
        // The person has not seen a gate that the turn has just raised.
        if (keeper.known.gate) return;
      }
      if (order.type !== "start") return keeper.move({ type: order.type });
      const branch = await currentBranch(files.repo);
      const now = keeper.current();
      if (now.owner !== "human" || now.gate)
        throw new AppError("wrong_moment", `${now.ticket} is under way. Stop it first.`);
      keeper.move({ type: "start", ticket: addTicket(files, order.ticket), branch });
    });
  }

  /** Releases the gate that an item showed, once the inbox has taken its answer. */
  deliver(item: ItemOf<"gate">, answer: Release): Promise<Delivery> {
    this.#answering++;
    const delivery = this.act((baton) => {
      if (!showsGate(item, baton)) return "overtaken";
      this.parts.keeper.release(answer, this.#inbox.get(item.id).outcome?.deviceName ?? "a device");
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
    this.#starter.dispose();
    this.#turn?.dispose();
  }

  async #endTurn(): Promise<void> {
    await this.#turn?.end();
    this.#turn = undefined;
  }

  async #catchUp(): Promise<void> {
    const { id, keeper, ledger } = this.parts;
    const turn = this.#turn;
    if (turn && (turn.isOver || keeper.isEdited() || positionOf(keeper.known) !== turn.run.open.position))
      await this.#endTurn();
    const ended = !this.#turn && ledger.open(id);
    if (ended) await settle(this.parts, ended);
    keeper.current();
  }

  async #carryOn(): Promise<void> {
    const { id, core, files, keeper } = this.parts;
    try {
      await this.#catchUp();
      this.#turn ??= await this.#starter.startIfDue();
      if (!this.#answering) mirrorGate(this.#inbox, id, files.repo, keeper.known);
      this.#problem = null;
    } catch (err) {
      if (!(err instanceof AppError)) core.log.error({ err, loop: id }, "the loop halted");
      this.#problem = (err as Error).message;
      if (!this.#turn && !existsSync(busPath(files.repo, ""))) return this.parts.forget();
    }
    const { view } = this;
    if (!isDeepStrictEqual(view, this.#shown)) core.link.put("loops", view);
    this.#shown = view;
  }

  #announceDone({ ticket, round }: Baton): void {
    const { id, files, notifier } = this.parts;
    const title = `${basename(files.repo)}: the loop is done`;
    const body = `${ticket} was accepted in round ${round}.`;
    notifier.notify({ topic: "always", title, body, discreet: "A loop is done.", path: `/loops/${id}` });
  }
}
