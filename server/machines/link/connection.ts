import { EventEmitter } from "node:events";
import {
  type ClientHttp2Session,
  connect,
  type Http2Session,
  type Http2Stream,
  performServerHandshake,
} from "node:http2";
import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import {
  CLOCK_EVERY_MS,
  FAREWELL_WITHIN_MS,
  LINK_WINDOW_BYTES,
  MAX_LINK_MEMORY_BYTES,
  PING_EVERY_MS,
  SILENT_MS,
  STREAM_WINDOW_BYTES,
} from "../../../shared/machines/limits.ts";
import { steadyNow, wallAheadMs } from "../../platform/clock.ts";
import type { StreamHandler } from "./ends.ts";
import { readMessage, writeMessage } from "./handshake.ts";
import type { Wire } from "./wire.ts";

const CONTROL_PATH = "/link/control";
const WATCH_EVERY_MS = 500;
/** An honest end sends a few a minute. */
const MAX_MESSAGES_PER_WATCH = 20;
const DELAY_SAMPLES = 3;
/** Clocks that are closer than this, beyond what the delay explains, count as equal. */
const CLOCK_SLACK_MS = 500;

const SESSION_OPTIONS = {
  maxSessionMemory: MAX_LINK_MEMORY_BYTES / 2 ** 20,
  settings: { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES },
};

const Control = z.discriminatedUnion("type", [
  z.object({ type: z.literal("time?"), delayMs: z.number().min(0) }),
  z.object({ type: z.literal("time"), now: z.number().int().min(0).max(Date.UTC(9999)) }),
  z.object({ type: z.literal("clock-set") }),
  z.object({ type: z.literal("forget") }),
  z.object({ type: z.literal("forgotten") }),
]);
type Control = z.infer<typeof Control>;

type Events = { ready: []; measured: []; forget: []; closed: [why: AppError] };

/** One HTTP/2 session on a wire, with its heartbeat. It is `ready` once each end has heard the other. */
export class Connection extends EventEmitter<Events> {
  /** Only at the home. */
  readonly client: ClientHttp2Session | undefined;
  delayMs = 0;
  clockAheadMs = 0;
  readonly #wire: Wire;
  readonly #session: Http2Session;
  readonly #timers: NodeJS.Timeout[] = [];
  #control: Http2Stream | undefined;
  #delays: number[] = [];
  #messages = 0;
  #wallAheadMs = wallAheadMs();
  #askedTimeAt: number | undefined;
  #onForgotten: (() => void) | undefined;
  #state: "new" | "ready" | "leaving" | "closed" = "new";

  /** With `serve` this is a machine's end, and without it the home's. */
  constructor(wire: Wire, serve?: StreamHandler) {
    super();
    this.#wire = wire;
    if (serve) this.#session = this.#startServer(serve);
    else this.#session = this.client = this.#startClient();
    this.#session.once("remoteSettings", () => {
      if (!this.#session.destroyed) this.#session.setLocalWindowSize(LINK_WINDOW_BYTES);
    });
    const hungUp = (): void => this.close(new AppError("machine_hung_up"));
    this.#session.on("error", hungUp).on("goaway", hungUp).on("close", hungUp);
    // First, so that the link is down by the time that anyone sees a stream end.
    wire.prependListener("end", hungUp).prependListener("close", hungUp);
    this.#every(WATCH_EVERY_MS, () => this.#watch());
  }

  close(why: AppError): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    for (const timer of this.#timers) clearInterval(timer);
    // With an error, so that no stream that was cut short looks complete.
    this.#session.destroy(why);
    this.#wire.destroy();
    this.emit("closed", why);
  }

  /** Asks the other end to forget the link, and says whether it has. */
  farewell(): Promise<boolean> {
    return new Promise<boolean>((resolve) => {
      this.#onForgotten = () => resolve(true);
      this.once("closed", () => resolve(false));
      this.#every(FAREWELL_WITHIN_MS, () => resolve(false));
      this.#send({ type: "forget" });
    }).finally(() => this.close(new AppError("machine_hung_up")));
  }

  #startClient(): ClientHttp2Session {
    const client = connect("http://machine", { ...SESSION_OPTIONS, createConnection: () => this.#wire });
    void this.#follow(client.request({ ":method": "POST", ":path": CONTROL_PATH }));
    client.once("connect", () => this.#ping(() => this.#askTime()));
    this.#every(PING_EVERY_MS, () => this.#ping());
    this.#every(CLOCK_EVERY_MS, () => this.#askTime());
    return client;
  }

  #startServer(serve: StreamHandler): Http2Session {
    return performServerHandshake(this.#wire, SESSION_OPTIONS).on("stream", (stream, headers) => {
      stream.on("error", () => {});
      // It is announced a tick late, and answering one that has closed meanwhile throws.
      if (stream.destroyed || stream.closed) return;
      if (headers[":path"] !== CONTROL_PATH) return serve(stream, headers);
      stream.respond();
      void this.#follow(stream);
    });
  }

  #watch(): void {
    this.#messages = 0;
    if (steadyNow() - this.#wire.heardAt > SILENT_MS) this.close(new AppError("machine_silent"));
    else if (Math.abs(wallAheadMs() - this.#wallAheadMs) > CLOCK_SLACK_MS) {
      this.#wallAheadMs = wallAheadMs();
      if (this.client) this.#askTime();
      else this.#send({ type: "clock-set" });
    }
  }

  async #follow(control: Http2Stream): Promise<void> {
    this.#control = control.on("error", () => {});
    for (;;) {
      const message = await readMessage(control, Control);
      if (this.#state === "closed") return;
      if (!message || !this.#take(message))
        return this.close(new AppError(control.closed ? "machine_hung_up" : "machine_misbehaved"));
    }
  }

  /** False for a message that has no place here. */
  #take(message: Control): boolean {
    if (++this.#messages > MAX_MESSAGES_PER_WATCH) return false;
    switch (message.type) {
      case "time?":
        if (this.client) return false;
        this.delayMs = message.delayMs;
        this.#send({ type: "time", now: Date.now() });
        this.#measured();
        return true;
      case "time":
        if (this.#askedTimeAt === undefined) return false;
        this.#readClock(message.now, (steadyNow() - this.#askedTimeAt) / 2);
        return true;
      case "clock-set":
        if (this.client) this.#askTime();
        return true;
      case "forget":
        if (this.#state === "leaving") return false;
        this.#state = "leaving";
        this.emit("forget");
        this.#send({ type: "forgotten" });
        this.#every(FAREWELL_WITHIN_MS, () => this.close(new AppError("machine_hung_up")));
        return true;
      case "forgotten":
        this.#onForgotten?.();
        return true;
    }
  }

  #readClock(theirs: number, halfWayMs: number): void {
    const aheadMs = Math.round(theirs + halfWayMs - Date.now());
    if (Math.abs(aheadMs - this.clockAheadMs) > halfWayMs + CLOCK_SLACK_MS) this.clockAheadMs = aheadMs;
    this.#askedTimeAt = undefined;
    this.#measured();
  }

  #measured(): void {
    if (this.#state === "ready") this.emit("measured");
    else if (this.#state === "new") {
      this.#state = "ready";
      this.emit("ready");
    }
  }

  #ping(then?: () => void): void {
    if (this.#session.destroyed) return;
    this.#session.ping((error, durationMs) => {
      if (error) return;
      // The least of a few: one that waited behind other work says little about the link.
      this.#delays = [...this.#delays, durationMs].slice(-DELAY_SAMPLES);
      this.delayMs = Math.ceil(Math.min(...this.#delays));
      if (this.#state === "ready") this.emit("measured");
      then?.();
    });
  }

  #askTime(): void {
    if (this.#askedTimeAt !== undefined) return;
    this.#askedTimeAt = steadyNow();
    this.#send({ type: "time?", delayMs: this.delayMs });
  }

  #send(message: Control): void {
    if (this.#control?.writable) void writeMessage(this.#control, message);
  }

  #every(ms: number, act: () => void): void {
    this.#timers.push(setInterval(act, ms));
  }
}
