import { once } from "node:events";
import { chmodSync, existsSync, rmSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { WebSocketServer } from "ws";
import { AppError } from "../../shared/errors.ts";
import { MAX_FRAME_BYTES } from "../../shared/platform/limits.ts";
import { errorCode } from "../platform/files.ts";
import { SOCKET_NAME } from "../platform/home.ts";
import type { Core } from "./core.ts";
import { ExplainingSocket } from "./http/explaining-socket.ts";

// Longer than cloudflared's 90 s, so that it never reuses a connection just as it is closed.
export const KEEP_ALIVE_MS = 120_000;

const SOCKET_CHECK_MS = 1000;

function closeOnStop(core: Core, server: Server): void {
  core.onStop(() => {
    server.close();
    server.closeAllConnections();
  });
}

export async function listenOnPort(core: Core): Promise<void> {
  const { port } = core.config;
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_FRAME_BYTES,
    WebSocket: ExplainingSocket,
  });
  const server = createAdaptorServer({
    fetch: core.api.remote.fetch,
    websocket: { server: sockets },
  }) as Server;
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    const problem = errorCode(error) === "EADDRINUSE" ? "is already in use" : "cannot be opened";
    throw new AppError("port_taken", `Port ${port} ${problem}. Choose another with --port.`);
  });
  core.addresses.port = (server.address() as AddressInfo).port;
  closeOnStop(core, server);
  core.onStop(() => core.api.sockets.dispose());
}

/** Call only while holding the data folder's lock: it replaces the socket that it finds. */
export async function listenOnSocket(core: Core): Promise<void> {
  process.chdir(core.home);
  rmSync(SOCKET_NAME, { force: true });
  const server = createAdaptorServer({ fetch: core.api.local.fetch }) as Server;
  server.on("connect", ({ url = "" }, socket, head) => {
    socket.on("error", () => {}).unshift(head);
    if (!core.api.emit("connect", url, socket)) socket.destroy();
  });
  async function listen(): Promise<void> {
    await once(server.listen(SOCKET_NAME), "listening");
    chmodSync(SOCKET_NAME, 0o600);
  }
  await listen();
  closeOnStop(core, server);

  // With its socket deleted, no hook or command would reach the server, `pocketdeck lock` included.
  const timer = setInterval(() => {
    if (existsSync(SOCKET_NAME) || !existsSync("server.lock")) return;
    server.close();
    listen().catch((err: unknown) => core.log.error({ err }, "the socket could not be made again"));
  }, SOCKET_CHECK_MS);
  core.onStop(() => clearInterval(timer));
}
