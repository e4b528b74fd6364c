import { randomUUID } from "node:crypto";
import { WebSocket } from "ws";
import type { ErrorBody } from "../../../shared/errors.ts";
import { SELFTEST_WAIT_MS } from "../../../shared/host/limits.ts";
import { toWireRequest } from "../../../shared/request.ts";
import type { CallArgs, ReplyOf, RouteKey } from "../../../shared/routes.ts";

/** Uses the server as the app does: over TCP, with the cookie that pairing gives. */
export class Phone {
  readonly #url: string;
  #cookie = "";

  constructor(url: string) {
    this.#url = url;
  }

  /** No connection is kept, so a restart of the server leaves no dead one behind. */
  fetch(path: string, init?: RequestInit): Promise<Response> {
    const headers = { cookie: this.#cookie, "content-type": "application/json", connection: "close" };
    return fetch(this.#url + path, { ...init, headers, signal: AbortSignal.timeout(SELFTEST_WAIT_MS) });
  }

  async call<K extends RouteKey>(key: K, ...[call]: CallArgs<K>): Promise<ReplyOf<K>> {
    const { path, ...init } = toWireRequest(key, call);
    const response = await this.fetch(path, init);
    const reply = await response.json();
    if (!response.ok) throw new Error(`${key} was refused: ${(reply as ErrorBody).error.message}`);
    this.#cookie = response.headers.getSetCookie()[0]?.split(";")[0] ?? this.#cookie;
    return reply as ReplyOf<K>;
  }

  /** Resolves once the terminal has drawn something. */
  openTerminal(sessionId: string): Promise<WebSocket> {
    const query = { terminal: randomUUID(), seat: "viewer" };
    const { path } = toWireRequest("GET /api/sessions/:id/terminal", { params: { id: sessionId }, query });
    const socket = new WebSocket(this.#url.replace("http", "ws") + path, {
      headers: { cookie: this.#cookie },
    });
    return new Promise((resolve, reject) => {
      const late = setTimeout(
        () => reject(new Error("The terminal drew nothing.")),
        SELFTEST_WAIT_MS,
      ).unref();
      socket.on("error", reject);
      socket.on("close", (code, reason) => reject(new Error(`The terminal was closed (${code}). ${reason}`)));
      socket.on("message", (_, isOutput) => {
        if (!isOutput) return;
        clearTimeout(late);
        resolve(socket);
      });
    });
  }
}
