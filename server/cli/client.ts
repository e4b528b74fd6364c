import { once } from "node:events";
import { type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { connect, type Socket } from "node:net";
import { json } from "node:stream/consumers";
import { AppError, type ErrorBody } from "../../shared/errors.ts";
import { toWireRequest, type WireRequest } from "../../shared/request.ts";
import type { CallArgs, LocalRouteKey, ReplyOf } from "../../shared/routes.ts";
import { dataFolder, SOCKET_NAME } from "../platform/home.ts";
import { MARKER_HEADER, withMarker } from "../platform/marker-process.ts";

function connectToServer(): Socket {
  const folder = process.cwd();
  process.chdir(dataFolder());
  try {
    return connect(SOCKET_NAME);
  } finally {
    process.chdir(folder);
  }
}

async function send({ method, path, body }: WireRequest, more: OutgoingHttpHeaders = {}): Promise<unknown> {
  const headers = body === undefined ? more : { ...more, "content-length": Buffer.byteLength(body) };
  let response: IncomingMessage;
  try {
    [response] = await once(
      request({ method, path, headers, createConnection: connectToServer }).end(body),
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

/** Calls the running server over its Unix socket. */
export function callServer<K extends LocalRouteKey>(key: K, ...[call]: CallArgs<K>): Promise<ReplyOf<K>> {
  const wire = toWireRequest(key, call);
  const reply =
    wire.method === "GET" ? send(wire) : withMarker((secret) => send(wire, { [MARKER_HEADER]: secret }));
  return reply as Promise<ReplyOf<K>>;
}
