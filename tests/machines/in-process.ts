import { EventEmitter, once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { type AddressInfo, connect, createServer as createTcpServer, type Server } from "node:net";
import { onTestFinished } from "vitest";
import { type WebSocket, WebSocketServer } from "ws";
import { startForwarding } from "../../server/machines/forwarding/index.ts";
import { Addresses } from "../../server/transport/http/addresses.ts";
import { Api } from "../../server/transport/http/api.ts";
import { listenOnPort } from "../../server/transport/listeners.ts";
import { Link } from "../../server/transport/live-state.ts";
import { clientFor } from "../support/server.ts";
import { until } from "../support/wait.ts";

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** The transport and forwarding of one server, with no feature. Loopback connections stand in for the link's streams. */
export async function startTransport() {
  const addresses = new Addresses(null);
  const log = { error() {}, warn() {} };
  const api = new Api(addresses, log, "");
  const link = new Link("build");
  const core = {
    api,
    link,
    log,
    addresses,
    config: { port: 0 },
    onStop: (stop) => onTestFinished(() => void stop()),
  };
  const device = { id: "d1", name: "Phone", role: "full", createdAt: 0, lastSeenAt: 0 };
  Object.assign(api.admission, {
    authenticate: async () => device,
    isPaired: () => true,
    isLockedHere: () => false,
    provenUntil: () => undefined,
  });
  const known = [];
  const find = (idOrName: string) => known.find(({ id, name }) => id === idOrName || name === idOrName);
  const machines = Object.assign(new EventEmitter(), {
    find,
    request: (id: string) => connect(find(id).port, "127.0.0.1"),
    clockAheadMs: (id: string) => find(id).aheadMs,
  });
  const handlers = [];
  const forwarded = startForwarding(core, {
    machines,
    home: { serve: (_, handler) => handlers.push(handler) },
  });
  onTestFinished(() => {
    for (const machine of known) machines.emit("down", machine);
  });

  return {
    ...core,
    ...forwarded,
    device,
    /** Call once every route is mounted. */
    async phone() {
      await listenOnPort(core);
      return clientFor(addresses.localUrl);
    },
    /** The port at which a home reaches it. */
    serveHome: () =>
      listen(createTcpServer((socket) => handlers[0](Object.assign(socket, { respond() {} })))),
    add(name: string, port: number, aheadMs = 0) {
      const machine = { id: String(known.length + 1).repeat(12), name, port, aheadMs };
      known.push(machine);
      machines.emit("up", machine);
      return Object.assign(machine, { emit: (event: string) => machines.emit(event, machine) });
    },
  };
}

export type Transport = Awaited<ReturnType<typeof startTransport>>;

/** A machine that sends whatever the test says. */
export async function addScripted(home: Transport, name: string, aheadMs = 0) {
  const script = { reply: ((_, response) => response.end()) as RequestListener };
  const server = createServer((request, response) => script.reply(request, response));
  const sockets: { path: string; socket: WebSocket; heard: string[] }[] = [];
  new WebSocketServer({ server }).on("connection", (socket, { url = "" }) => {
    const heard: string[] = [];
    socket.on("error", () => {}).on("message", (data) => heard.push(String(data)));
    sockets.push({ path: url, socket, heard });
  });
  const machine = home.add(name, await listen(server), aheadMs);
  /** The next socket that the home opens to such a path. */
  async function accept(path: string) {
    const found = await until(() => sockets.find((one) => one.path.includes(path)), { everyMs: 5 });
    sockets.splice(sockets.indexOf(found), 1);
    const send = (...messages: unknown[]) => {
      for (const message of messages) found.socket.send(JSON.stringify(message));
    };
    return { ...found, send };
  }
  return { ...machine, script, accept, feed: await accept("/feed") };
}
