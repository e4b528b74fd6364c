import { createEffect, createSignal, on, onCleanup } from "solid-js";
import { CLOSE_CODES } from "../../../shared/platform/close-codes.ts";
import type { TerminalNews } from "../../../shared/terminal/contract.ts";
import { FrameReader } from "../../../shared/terminal/frame-reader.ts";
import { CLOSED_FOR_GOOD, costOf } from "../../../shared/terminal/frames.ts";
import { CREDIT_STEP } from "../../../shared/terminal/limits.ts";
import { openSocket } from "../../client/address.ts";
import { type LinkEvent, starting, step, type Transition, timeoutMs } from "../../client/link-status.ts";
import { onEvent, onResume } from "../../ui/events.ts";

const FINAL_CODES: number[] = [CLOSED_FOR_GOOD, CLOSE_CODES.malformed, CLOSE_CODES.revoked];

interface SocketOptions {
  path(): string;
  /** There is a socket only while this is true. */
  wanted(): boolean;
  onOpen?(): void;
  /** `done` returns the frame's credit. */
  onOutput(output: Uint8Array, done: () => void): void;
  onNews?(news: TerminalNews): void;
  onClose?(): void;
}

export interface KeptSocket<Request> {
  /** Since when, by this device's clock, what it has shown may be old. Null while it is current. */
  staleSince(): number | null;
  /** Why the server closed it for good. */
  ending(): string | undefined;
  /** False if there was no open socket. Nothing is ever kept to be sent later. */
  send(message: Request | Uint8Array<ArrayBuffer>): boolean;
  /** Asks for a pong now, unless one is already due. */
  probe(): boolean;
  reconnect(): void;
}

/** The page's end of a terminal or glance socket. It inflates, returns credit, and reconnects. */
export function keepSocket<Request>(options: SocketOptions): KeptSocket<Request> {
  const [status, setStatus] = createSignal(starting(Date.now()).status);
  const [ending, setEnding] = createSignal<string>();
  let socket: WebSocket | undefined;
  let timer: number | undefined;

  function dispatch(event: LinkEvent): void {
    if (options.wanted() && !ending()) enter(step(status(), event, Date.now()));
  }

  function enter({ status: next, effect }: Transition): void {
    clearTimeout(timer);
    timer = setTimeout(() => dispatch("timeout"), timeoutMs(next));
    setStatus(next);
    if (effect === "ping") send({ type: "ping" });
    else if (effect === "close") close();
    else if (effect === "connect") connect();
  }

  function send(message: unknown): boolean {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(
      message instanceof Uint8Array ? (message as Uint8Array<ArrayBuffer>) : JSON.stringify(message),
    );
    return true;
  }

  function close(): void {
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = undefined;
    options.onClose?.();
  }

  function connect(): void {
    close();
    const own = openSocket(options.path());
    const reader = new FrameReader();
    let earned = 0;
    socket = own;
    own.binaryType = "arraybuffer";
    own.onopen = () => options.onOpen?.();
    own.onmessage = ({ data }) => {
      if (typeof data === "string") {
        const news: TerminalNews = JSON.parse(data);
        if (news.type === "pong" || news.type === "receiving") dispatch("pong");
        return options.onNews?.(news);
      }
      const frame = new Uint8Array(data);
      const output = reader.read(frame);
      if (status().phase === "connecting") dispatch("snapshot");
      options.onOutput(output, () => {
        earned += costOf(frame, output);
        if (earned < CREDIT_STEP || socket !== own) return;
        send({ type: "credit", amount: earned });
        earned = 0;
      });
    };
    own.onclose = ({ code, reason }) => {
      dispatch("closed");
      if (FINAL_CODES.includes(code)) setEnding(reason);
    };
  }

  function stop(): void {
    clearTimeout(timer);
    close();
    setStatus(starting(status().staleSince ?? Date.now()).status);
  }

  function reconnect(): void {
    setEnding();
    enter(starting(Date.now()));
  }

  function probe(): boolean {
    if (status().phase !== "live") return false;
    dispatch("timeout");
    return true;
  }

  createEffect(on(options.wanted, (wanted) => (wanted ? reconnect() : stop())));
  onResume(() => status().phase === "connecting" || dispatch("wake"));
  onEvent(window, "online", () => dispatch("wake"));
  onEvent(window, "offline", () => dispatch("wake"));
  onCleanup(stop);
  return { staleSince: () => status().staleSince, ending, send, probe, reconnect };
}
