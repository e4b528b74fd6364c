import { once } from "node:events";
import { type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { connect, type Socket } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { AppError, type ErrorBody } from "../../shared/errors.ts";
import { SERVER_SILENT_MS, SIGN_OF_LIFE_EVERY_MS } from "../../shared/host/limits.ts";
import { toWireRequest, type WireRequest } from "../../shared/request.ts";
import type { CallArgs, LocalRouteKey, ReplyOf } from "../../shared/routes.ts";
import { dataFolder, SOCKET_NAME } from "../platform/home.ts";
import { MARKER_HEADER, withMarker } from "../platform/marker-process.ts";

export function connectToServer(): Socket {
  const folder = process.cwd();
  process.chdir(dataFolder());
  try {
    return connect(SOCKET_NAME);
  } finally {
    process.chdir(folder);
  }
}

async function exchange(
  { method, path, body }: WireRequest,
  signal: AbortSignal,
  more: OutgoingHttpHeaders = {},
): Promise<unknown> {
  const headers = body === undefined ? more : { ...more, "content-length": Buffer.byteLength(body) };
  let response: IncomingMessage;
  try {
    [response] = await once(
      request({ method, path, headers, signal, createConnection: connectToServer }).end(body),
      "response",
    );
  } catch {
    throw new AppError("server_down");
  }
  const reply = await json(response);
  if (response.statusCode === 200) return reply;
  const { error } = reply as ErrorBody;
  throw new AppError(error.code, error.message);
}

/** Resolves when the server stops answering. A suspended one still accepts connections. */
async function silence(done: AbortSignal): Promise<void> {
  for (;;) {
    await sleep(SIGN_OF_LIFE_EVERY_MS, undefined, { signal: done });
    const late = AbortSignal.timeout(SERVER_SILENT_MS);
    await exchange(toWireRequest("GET /local/server"), late).catch(() => {});
    if (late.aborted) return;
  }
}

/** A call may take as long as it needs, while the server shows that it is alive. */
async function send(wire: WireRequest, headers?: OutgoingHttpHeaders): Promise<unknown> {
  const done = new AbortController();
  const silent = silence(done.signal).then(() => Promise.reject(new AppError("server_silent")));
  try {
    return await Promise.race([exchange(wire, done.signal, headers), silent]);
  } finally {
    done.abort();
  }
}

/** Calls the running server over its Unix socket. */
export function callServer<K extends LocalRouteKey>(key: K, ...[call]: CallArgs<K>): Promise<ReplyOf<K>> {
  const wire = toWireRequest(key, call);
  const reply =
    wire.method === "GET" ? send(wire) : withMarker((secret) => send(wire, { [MARKER_HEADER]: secret }));
  return reply as Promise<ReplyOf<K>>;
}
