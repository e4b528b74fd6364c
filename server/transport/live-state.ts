import { EventEmitter } from "node:events";
import type { WebSocket } from "ws";
import type { Collection, LinkState, Member, ServerMessage } from "../../shared/live-state.ts";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { LinkRequest } from "../../shared/platform/contract.ts";
import { AT_DESK_MS, MAX_LINK_BACKLOG_BYTES, PROTOCOL_VERSION } from "../../shared/platform/limits.ts";
import { steadyNow } from "../platform/clock.ts";
import { parseJson } from "../platform/json.ts";

interface Page {
  lastInputAt: number;
  /** The session that it shows, and when a person last used it there. */
  touched?: { sessionId: string | null; at: number };
}

/** Sends the live state to every page: a snapshot, then numbered changes. */
export class Link extends EventEmitter<{ touched: [sessionId: string] }> {
  readonly #build: string;
  readonly #pages = new Map<WebSocket, Page>();
  readonly #sources = new Map<Collection, () => unknown[]>();
  #seq = 0;

  constructor(build: string) {
    super();
    this.#build = build;
  }

  /** Says where a collection's snapshot comes from. */
  provide<C extends Collection>(collection: C, list: () => Member<C>[]): void {
    this.#sources.set(collection, list);
  }

  put<C extends Collection>(collection: C, value: Member<C>): void {
    this.#send(this.#pages.keys(), { type: "put", seq: ++this.#seq, collection, value });
  }

  remove(collection: Collection, id: string): void {
    this.#send(this.#pages.keys(), { type: "remove", seq: ++this.#seq, collection, id });
  }

  /** A page that is merely open does not count: it takes recent input. */
  someoneAtPage(): boolean {
    return [...this.#pages.values()].some((page) => steadyNow() - page.lastInputAt < AT_DESK_MS);
  }

  /** When a person last used the session in a page that still shows it, by the steady clock; or 0. */
  touchedAt(sessionId: string): number {
    const times = [...this.#pages.values()].map(({ touched }) =>
      touched?.sessionId === sessionId ? touched.at : 0,
    );
    return Math.max(0, ...times);
  }

  accept(socket: WebSocket): void {
    const page: Page = { lastInputAt: 0 };
    this.#pages.set(socket, page);
    socket.on("close", () => this.#pages.delete(socket));
    socket.on("message", (data) => {
      const message = parseJson(String(data), LinkRequest);
      if (!message) socket.close(CLOSE_CODES.malformed, "That is not a link message.");
      else if (message.type === "presence") page.lastInputAt = message.atDesk ? steadyNow() : 0;
      else if (message.type === "attention") {
        page.touched = { sessionId: message.sessionId, at: steadyNow() };
        if (message.sessionId) this.emit("touched", message.sessionId);
      } else this.#send([socket], { type: "pong", seq: this.#seq, now: Date.now() });
    });
    const state = Object.fromEntries([...this.#sources].map(([name, list]) => [name, list()])) as LinkState;
    this.#send([socket], {
      type: "snapshot",
      protocol: PROTOCOL_VERSION,
      build: this.#build,
      seq: this.#seq,
      now: Date.now(),
      state,
    });
  }

  #send(sockets: Iterable<WebSocket>, message: ServerMessage): void {
    const text = JSON.stringify(message);
    for (const socket of sockets) {
      if (socket.bufferedAmount > MAX_LINK_BACKLOG_BYTES) socket.terminate();
      else socket.send(text);
    }
  }
}
