import { EventEmitter } from "node:events";
import type { WebSocket } from "ws";
import type { Collection, LinkState, Member, ServerMessage } from "../../shared/live-state.ts";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { LinkRequest } from "../../shared/platform/contract.ts";
import { MAX_LINK_BACKLOG_BYTES, PROTOCOL_VERSION } from "../../shared/platform/limits.ts";
import { newId } from "../platform/ids.ts";
import { parseJson } from "../platform/json.ts";
import { Presence } from "./presence.ts";

/** Sends the live state to every page: a snapshot, then numbered changes. */
export class Link extends EventEmitter<{
  put: [Collection, { id: string }];
  removed: [Collection, id: string];
}> {
  readonly presence = new Presence();
  readonly #build: string;
  readonly #pages = new Set<WebSocket>();
  readonly #sources = new Map<Collection, () => unknown[]>();
  #seq = 0;
  /** The other machines' members, which a snapshot has after this one's own. */
  farMembers: (collection: Collection) => unknown[] = () => [];

  constructor(build: string) {
    super();
    this.#build = build;
  }

  /** Says where a collection's snapshot comes from. */
  provide<C extends Collection>(collection: C, list: () => Member<C>[]): void {
    this.#sources.set(collection, list);
  }

  /** This machine's own members. */
  list<C extends Collection>(collection: C): Member<C>[] {
    return (this.#sources.get(collection)?.() ?? []) as Member<C>[];
  }

  put<C extends Collection>(collection: C, value: Member<C>): void {
    this.#send(this.#pages, { type: "put", seq: ++this.#seq, collection, value });
    this.emit("put", collection, value);
  }

  remove(collection: Collection, id: string): void {
    this.#send(this.#pages, { type: "remove", seq: ++this.#seq, collection, id });
    this.emit("removed", collection, id);
  }

  accept(socket: WebSocket): void {
    const page = newId();
    this.#pages.add(socket);
    socket.on("close", () => {
      this.#pages.delete(socket);
      this.presence.hear(page, null);
    });
    socket.on("message", (data) => {
      const message = parseJson(String(data), LinkRequest);
      if (!message) socket.close(CLOSE_CODES.malformed, "That is not a link message.");
      else if (message.type !== "ping") this.presence.hear(page, message);
      else this.#send([socket], { type: "pong", seq: this.#seq, now: Date.now() });
    });
    const state = Object.fromEntries(
      [...this.#sources].map(([name, list]) => [name, [...list(), ...this.farMembers(name)]]),
    ) as LinkState;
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
