import { type RequestOptions, request } from "node:http";
import { text } from "node:stream/consumers";
import type { Route } from "../../shared/platform/definitions.ts";
import { MAX_BODY_BYTES } from "../../shared/platform/limits.ts";
import { toWireRequest } from "../../shared/request.ts";
import { ROUTES } from "../../shared/routes.ts";

export const TABLE = ROUTES as Record<string, Route>;

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

/** One request with exactly these headers, which `fetch` would not allow. */
export function send(options: RequestOptions, body?: string) {
  return new Promise<{ status: number; code?: string; message?: string }>((resolve, reject) => {
    const call = request({ host: "127.0.0.1", agent: false, ...options }).on("error", reject);
    call.on("upgrade", (_, socket) => {
      socket.destroy();
      resolve({ status: 101 });
    });
    call.on("response", async (response) => {
      const reply = await text(response);
      resolve({
        status: response.statusCode as number,
        ...(reply.startsWith('{"error"') && JSON.parse(reply).error),
      });
    });
    call.end(body);
  });
}

export const wireFor = (key: string, call = {}) =>
  toWireRequest(key, { params: new Proxy({}, { get: () => "none" }), ...call });

/** Calls a route so that it does nothing: a write announces one byte too many, and gets 413 if it is let in. */
export function callRoute(listener: RequestOptions, key: string, headers = {}) {
  const { method, path } = wireFor(key);
  const { socket, maxBodyBytes = MAX_BODY_BYTES } = TABLE[key];
  const extra = socket ? UPGRADE : method === "GET" ? {} : { "content-length": maxBodyBytes + 1 };
  return send({ ...listener, method, path, headers: { ...extra, ...headers } });
}
