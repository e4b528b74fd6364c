import { deflateRawSync } from "node:zlib";
import type { WebSocket } from "ws";
import type { z } from "zod";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import type { TerminalNews } from "../../shared/terminal/contract.ts";
import { costOf, PLAIN, RecentOutput } from "../../shared/terminal/frames.ts";
import { CREDIT_WINDOW } from "../../shared/terminal/limits.ts";
import { parseJson } from "../platform/json.ts";

const PLAIN_MARK = Buffer.of(PLAIN);

type FlowControl = { type: "ping" } | { type: "credit"; amount: number };

/** The server's end of a terminal or glance socket: compression, credit and pings. */
export class Channel {
  readonly #socket: WebSocket;
  readonly #recent = new RecentOutput();
  #owed = 0;
  onCredit = (): void => {};

  constructor(socket: WebSocket) {
    this.#socket = socket;
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  get hasCredit(): boolean {
    return this.#owed < CREDIT_WINDOW;
  }

  /** Pings and credit are dealt with here. Without `onInput`, a binary frame is malformed. */
  listen<Request extends { type: string }>(
    schema: z.ZodType<Request | FlowControl>,
    onRequest: (request: Exclude<Request, FlowControl>) => void,
    onInput?: (input: Buffer) => void,
  ): void {
    this.#socket.on("message", (data: Buffer, isBinary) => {
      if (!this.isOpen) return;
      if (isBinary) return onInput ? onInput(data) : this.refuse("This socket takes no input.");
      const request = parseJson(String(data), schema);
      if (!request) this.refuse("That is not a message of this socket.");
      else if (request.type === "ping") this.tell({ type: "pong" });
      else if (request.type === "credit") this.#repay((request as { amount: number }).amount);
      else onRequest(request as Exclude<Request, FlowControl>);
    });
  }

  send(output: Buffer): void {
    const frame = deflateRawSync(output, { dictionary: this.#recent.bytes });
    this.#socket.send(frame);
    this.#recent.add(output);
    this.#owed += costOf(frame, output);
  }

  sendPlain(output: Buffer): void {
    const frame = Buffer.concat([PLAIN_MARK, output]);
    this.#socket.send(frame);
    this.#recent.add(output);
    this.#owed += costOf(frame, output);
  }

  tell(news: TerminalNews): void {
    this.#socket.send(JSON.stringify(news));
  }

  refuse(reason: string, code: number = CLOSE_CODES.malformed): void {
    this.#socket.close(code, reason);
  }

  #repay(amount: number): void {
    this.#owed -= amount;
    // A page cannot have drawn more than was sent, nor what is still in the send buffer.
    if (this.#owed < 0 || this.#socket.bufferedAmount > this.#owed + CREDIT_WINDOW) {
      this.refuse("That is credit for output that was never received.");
    } else this.onCredit();
  }
}
