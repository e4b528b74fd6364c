import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, type Socket } from "node:net";
import { json } from "node:stream/consumers";
import { AppError, type ErrorBody } from "../../shared/errors.ts";
import { toWireRequest } from "../../shared/request.ts";
import type { CallArgs, LocalRouteKey, ReplyOf } from "../../shared/routes.ts";
import { dataFolder, SOCKET_NAME } from "../core/home.ts";

function connectToServer(): Socket {
  const folder = process.cwd();
  process.chdir(dataFolder());
  try {
    return connect(SOCKET_NAME);
  } finally {
    process.chdir(folder);
  }
}

/** Calls the running server over its Unix socket. */
export async function callServer<K extends LocalRouteKey>(
  key: K,
  ...[call]: CallArgs<K>
): Promise<ReplyOf<K>> {
  const { method, path, body } = toWireRequest(key, call);
  const headers = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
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
  if (response.statusCode === 200) return reply as ReplyOf<K>;
  const { error } = reply as ErrorBody;
  throw new AppError(error.code, error.message);
}
