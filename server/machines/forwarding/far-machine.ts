import type { WebSocket } from "ws";
import { AppError } from "../../../shared/errors.ts";
import type { Machine } from "../../../shared/machines/contract.ts";
import type { MachineFault } from "../../../shared/machines/forwarding/contract.ts";
import { CLOCK_TOLERANCE_MS, MAX_FAR_MEMBER_BYTES } from "../../../shared/machines/forwarding/limits.ts";
import { farId, ownId } from "../../../shared/machines/ids.ts";
import { parseJson } from "../../platform/json.ts";
import type { Machines } from "../link/ends.ts";
import { Caller, machineError } from "./caller.ts";
import { type Changes, Mirror } from "./mirror.ts";
import { pace } from "./pace.ts";
import { Reader } from "./reader.ts";
import { FEED_PATH, FeedMessage, type FeedRequest } from "./wire.ts";

/** How soon a feed that has ended is opened again while the link is up, and one that was refused. */
const RETRY_MS = { ended: 500, refused: 5000 };

const CLOCK_CHECK_MS = 5000;

export interface Listener extends Changes {
  ready(): void;
  away(): void;
  fault(fault: MachineFault | undefined): void;
  /** False if it does not fit. */
  news(name: string, value: unknown): boolean;
}

/** One other machine at the home: follows its live state, and knows whether it can be called. */
export class FarMachine {
  readonly id: string;
  readonly name: string;
  readonly reader: Reader;
  readonly mirror: Mirror;
  fault: MachineFault | undefined;
  readonly #machines: Machines;
  readonly #caller: Caller;
  readonly #listener: Listener;
  #isUp = false;
  #feed: WebSocket | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(machines: Machines, machine: Machine, listener: Listener) {
    this.id = machine.id;
    this.name = machine.name;
    this.#machines = machines;
    this.#listener = listener;
    this.reader = new Reader(machine);
    this.mirror = new Mirror(this.reader, listener);
    this.#caller = new Caller(machines, machine, this.reader);
  }

  /** Throws at once, with nothing sent, if it cannot be called now. */
  reach(method?: string): Caller {
    // A page shows a failed read by itself, where "nothing was sent" would pass for news of an earlier write.
    if (!this.#isUp && method === "GET")
      throw new AppError("machine_down", `${this.name} is asleep or cut off. It comes back by itself.`);
    if (!this.#isUp) throw machineError("machine_down", this);
    // Whether it is still locked is for the machine to say.
    if (this.fault?.code === "machine_bad_reply") throw new AppError(this.fault.code, this.fault.message);
    return this.#caller;
  }

  linkUp(): void {
    this.#isUp = true;
    this.#follow();
  }

  linkDown(): void {
    this.#isUp = false;
    this.#stop();
    this.#setFault(undefined);
  }

  #follow(): void {
    this.#stop();
    this.#readClock();
    const feed = this.#caller.socket(FEED_PATH, undefined, MAX_FAR_MEMBER_BYTES);
    this.#feed = feed;
    const whileCurrent =
      <Value>(listener: (value: Value) => void) =>
      (value: Value) =>
        void (this.#feed === feed && listener(value));
    pace(feed);
    feed.on("open", () => {
      const items = this.mirror.openItems().map(ownId);
      feed.send(JSON.stringify({ items } satisfies FeedRequest));
    });
    feed.on(
      "message",
      whileCurrent((data: Buffer) => this.#refuseFor(this.#take(data))),
    );
    feed.on(
      "error",
      whileCurrent(({ code }: NodeJS.ErrnoException) => {
        if (code?.startsWith("WS_ERR_")) this.#refuseFor("An entry of its state is too large or malformed");
      }),
    );
    feed.on(
      "close",
      whileCurrent(() => this.#followIn(RETRY_MS.ended)),
    );
    // Once either clock is set, every time that was shifted is wrong.
    this.#timer = setInterval(() => this.#readClock() && this.#follow(), CLOCK_CHECK_MS).unref();
  }

  /** Returns why the message is refused, if it is. */
  #take(data: Buffer): string | undefined {
    const message = parseJson(String(data), FeedMessage);
    if (!message) return "It sent a message that is not state";
    if (message.type === "put") return this.mirror.put(message.collection, message.value, data.length);
    if (message.type === "remove") this.mirror.remove(message.collection, farId(this.id, message.id));
    else if (message.type === "news")
      return this.#listener.news(message.name, message.value) ? undefined : "It sent malformed news";
    else if (message.type === "locked") {
      // A new feed waits for the unlock.
      if (this.mirror.isCurrent) this.#followIn(RETRY_MS.ended);
      this.#setFault({ code: "machine_locked", message: machineError("machine_locked", this).message });
    } else if (!this.mirror.isCurrent) {
      this.#setFault(undefined);
      this.mirror.complete();
      this.#listener.ready();
    }
    return undefined;
  }

  /** Returns whether the difference has changed. A small one is ignored, so that times stay as they are. */
  #readClock(): boolean {
    const aheadMs = Math.round(this.#machines.clockAheadMs(this.id));
    if (Math.abs(aheadMs - this.reader.aheadMs) <= CLOCK_TOLERANCE_MS) return false;
    this.reader.aheadMs = aheadMs;
    return true;
  }

  #refuseFor(problem: string | undefined): void {
    if (!problem) return;
    this.#followIn(RETRY_MS.refused);
    const message = `The state of ${this.name} was refused. ${problem}. Run \`pocketdeck doctor\` on it.`;
    this.#setFault({ code: "machine_bad_reply", message });
  }

  #followIn(delayMs: number): void {
    this.#stop();
    this.#timer = setTimeout(() => this.#follow(), delayMs).unref();
  }

  #stop(): void {
    clearTimeout(this.#timer);
    const feed = this.#feed;
    this.#feed = undefined;
    feed?.terminate();
    const wasCurrent = this.mirror.isCurrent;
    this.mirror.goStale();
    if (wasCurrent) this.#listener.away();
  }

  #setFault(fault: Omit<MachineFault, "id"> | undefined): void {
    if (fault?.message === this.fault?.message) return;
    this.fault = fault && { id: this.id, ...fault };
    this.#listener.fault(this.fault);
  }
}
