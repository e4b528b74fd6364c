import type { WebSocket } from "ws";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { type Collection, isMerged, MERGED } from "../../../shared/live-state.ts";
import { MAX_LINK_BACKLOG_BYTES } from "../../../shared/platform/limits.ts";
import { parseJson } from "../../platform/json.ts";
import type { Core } from "../../transport/core.ts";
import { type FeedMessage, FeedRequest } from "./wire.ts";

/** The lock is a file, which a command can write or delete behind the server's back. */
const LOCK_CHECK_MS = 500;

/** An item as the live state last had it, also once it has ended. */
export type LastOfItem = (id: string) => LiveItem | undefined;

/** Sends this machine's live state to its home, and nothing while it is locked. */
export class Feed {
  isReady = false;
  readonly #core: Core;
  readonly #socket: WebSocket;

  constructor(core: Core, socket: WebSocket, lastOfItem: LastOfItem, onReady: () => void) {
    this.#core = core;
    this.#socket = socket;
    const { api, link } = core;
    let knownItems: string[] | undefined;

    const advance = (): void => {
      if (api.admission.isLockedHere()) {
        // The home connects again, and that feed waits for the unlock.
        if (this.isReady) this.#endLocked();
      } else if (knownItems && !this.isReady && socket.readyState === socket.OPEN) {
        this.#sendAll(knownItems.flatMap((id) => lastOfItem(id) ?? []));
        onReady();
      }
    };
    const put = (collection: Collection, value: unknown): void => {
      if (isMerged(collection)) this.tell({ type: "put", collection, value });
    };
    const remove = (collection: Collection, id: string): void => {
      if (isMerged(collection)) this.tell({ type: "remove", collection, id });
    };

    socket.on("message", (data) => {
      const request = parseJson(String(data), FeedRequest);
      if (!request) return this.end();
      knownItems = request.items;
      if (api.admission.isLockedHere()) this.#send({ type: "locked" });
      else advance();
    });
    link.on("put", put).on("removed", remove);
    api.sockets.on("lockedOut", advance);
    const timer = setInterval(advance, LOCK_CHECK_MS).unref();
    socket.on("close", () => {
      this.isReady = false;
      clearInterval(timer);
      link.off("put", put).off("removed", remove);
      api.sockets.off("lockedOut", advance);
    });
  }

  tell(message: FeedMessage): void {
    if (this.isReady) this.#send(message);
  }

  end(): void {
    this.isReady = false;
    this.#socket.terminate();
  }

  #sendAll(knownItems: LiveItem[]): void {
    for (const value of knownItems)
      if (value.status !== "pending") this.#send({ type: "put", collection: "inbox", value });
    for (const collection of MERGED)
      for (const value of this.#core.link.list(collection)) this.#send({ type: "put", collection, value });
    this.#send({ type: "ready" });
    this.isReady = true;
  }

  #endLocked(): void {
    this.isReady = false;
    this.#send({ type: "locked" });
    this.#socket.close();
  }

  #send(message: FeedMessage): void {
    if (this.#socket.bufferedAmount > MAX_LINK_BACKLOG_BYTES) this.end();
    else this.#socket.send(JSON.stringify(message));
  }
}
