import { EventEmitter } from "node:events";
import type { Duplex } from "node:stream";
import { upgradeWebSocket } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { WebSocket } from "ws";
import { isAudited } from "../../../shared/access/audited.ts";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { AppError } from "../../../shared/errors.ts";
import type { Machine } from "../../../shared/machines/contract.ts";
import { isServedToHome } from "../../../shared/machines/forwarding/reach.ts";
import type { Route } from "../../../shared/platform/definitions.ts";
import type { Role } from "../../../shared/platform/roles.ts";
import { splitRouteKey } from "../../../shared/request.ts";
import {
  type AccessOf,
  type ParamsOf,
  type Parsed,
  type ReplyOf,
  ROUTES,
  type RouteKey,
} from "../../../shared/routes.ts";
import type { Log } from "../../platform/log.ts";
import { storageFault } from "../../platform/storage-faults.ts";
import type { Addresses } from "./addresses.ts";
import { Admission, type Pass } from "./admission.ts";
import { guardPort } from "./guards.ts";
import { readInput } from "./input.ts";
import { pathWithoutScope } from "./scope.ts";
import { DeviceSockets } from "./sockets.ts";

export interface ApiRequest<K extends RouteKey> {
  params: ParamsOf<K>;
  query: Parsed<K, "query">;
  body: Parsed<K, "body">;
  device: AccessOf<K> extends Role ? Device : undefined;
  context: Context;
}

/** A call of an audited route. `input` is missing if it was refused before that was read. */
export interface Call {
  key: RouteKey;
  device?: Device;
  params: Record<string, string>;
  /** The other machine that it is for. */
  machine?: Pick<Machine, "id" | "name">;
  input?: { query: unknown; body: unknown };
  reply?: unknown;
  refusal?: AppError;
}

/** `connect` is a CONNECT on the Unix socket. Its listener takes the connection over. */
type ApiEvents = { began: [Call]; ended: [Call]; connect: [path: string, socket: Duplex] };

type Awaitable<T> = T | Promise<T>;
type Handler<K extends RouteKey> = (request: ApiRequest<K>, pass: Pass) => Awaitable<ReplyOf<K> | Response>;
type Serve = (call: Call, context: Context, pass: Pass) => Awaitable<unknown>;
type OnOpen = (socket: WebSocket) => void;

/** How a device's call gets to another machine. `server/machines` supplies it. */
export interface Forwarding {
  /** Undefined if it is for this one. */
  machineFor(call: Call, context: Context): Call["machine"];
  /** Sends it to its machine. One that has none is `answerHere`'s, and the machines may add to that reply. */
  reply(call: Call, context: Context, answerHere: () => Awaitable<unknown>): Promise<unknown>;
  connect(call: Call, context: Context): OnOpen;
}

/** Mounts the routes of `shared/routes.ts`, each on its own listener and behind its own role. */
export class Api extends EventEmitter<ApiEvents> {
  /** The TCP port. It trusts nobody: the tunnel arrives from loopback too. */
  readonly remote = new Hono({ getPath: pathWithoutScope });
  /** The Unix socket, for hooks and the CLI. */
  readonly local = new Hono();
  /** The link from this machine's home. It has no port and no file. */
  readonly fromHome = new Hono();
  forwarding: Forwarding | undefined;
  readonly sockets = new DeviceSockets();
  readonly admission = new Admission();
  readonly #log: Log;
  readonly #home: string;

  constructor(addresses: Addresses, log: Log, home: string) {
    super();
    this.#log = log;
    this.#home = home;
    guardPort(this.remote, addresses);
    for (const listener of [this.remote, this.local, this.fromHome]) {
      listener.notFound((context) => replyWithError(context, new AppError("not_found")));
      listener.onError((error, context) => replyWithError(context, this.#explain(error, context)));
    }
    const mounted = ({ routes }: Hono): string[] => routes.map(({ method, path }) => `${method} ${path}`);
    this.handle("GET /local/routes", () => ({ remote: mounted(this.remote), local: mounted(this.local) }));
  }

  /** Several keys share a handler when the CLI and the app ask for the same thing. */
  handle<K extends RouteKey>(keys: K | K[], handler: Handler<K>): void {
    for (const key of [keys].flat() as K[]) {
      this.#mount(key, (call, context, pass) => {
        const answerHere = () => handler(requestOf<K>(call, context), pass);
        return this.#forwardingFor(pass)?.reply(call, context, answerHere) ?? answerHere();
      });
    }
  }

  /** `accept` may throw to refuse the upgrade. What it returns gets the open socket. */
  socket<K extends RouteKey>(key: K, accept: (request: ApiRequest<K>) => Awaitable<OnOpen>): void {
    const route: Route = ROUTES[key];
    if (!route.socket) throw new Error(`${key} must name its messages in "socket".`);
    this.#mount(key, async (call, context, pass) => {
      if (context.req.header("upgrade")?.toLowerCase() !== "websocket") {
        throw new AppError("bad_request", "This route is a WebSocket. Connect with an upgrade.");
      }
      const device = call.device as Device;
      this.sockets.checkRoom(device.id);
      const open =
        (call.machine && this.forwarding?.connect(call, context)) ??
        (await accept(requestOf<K>(call, context)));
      return upgradeWebSocket(context, {
        onOpen: (_, { raw }) => {
          const socket = raw as WebSocket;
          try {
            this.admission.check(route, pass);
          } catch {
            return socket.terminate();
          }
          this.sockets.add(device.id, socket, pass.provenUntil);
          open(socket);
        },
      });
    });
  }

  #mount(key: RouteKey, serve: Serve): void {
    const route: Route = ROUTES[key];
    const { admission } = this;
    const listener = route.access === "local" ? this.local : this.remote;
    listener.on(...splitRouteKey(key), async (context) =>
      this.#serve(key, serve, context, await admission.identify(route, context)),
    );
    if (!isServedToHome(route)) return;
    this.fromHome.on(...splitRouteKey(key), (context) =>
      this.#serve(key, serve, context, admission.vouchedFor(context)),
    );
  }

  /** Only a device of this machine's own reaches further: not the Unix socket, and not the home. */
  #forwardingFor({ device, fromHome }: Pass): Forwarding | undefined {
    return device && !fromHome ? this.forwarding : undefined;
  }

  async #serve(key: RouteKey, serve: Serve, context: Context, pass: Pass): Promise<Response> {
    const route: Route = ROUTES[key];
    const { device } = pass;
    const call: Call = { key, device, params: context.req.param() };
    const audited = isAudited(key, route);
    try {
      this.admission.check(route, pass);
      if (route.access === "local") await this.admission.checkLocalCaller(key, context);
      call.input = await readInput(route, context);
      this.admission.check(route, pass);
      call.machine = this.#forwardingFor(pass)?.machineFor(call, context);
      if (audited) this.emit("began", call);
      call.reply = await serve(call, context, pass);
      return call.reply instanceof Response ? call.reply : context.json(call.reply as object);
    } catch (error) {
      const refusal = this.#explain(error, context);
      call.refusal =
        pass.unproven && refusal.code === "role_too_low" ? new AppError("passkey_needed") : refusal;
      throw call.refusal;
    } finally {
      if (audited) this.emit("ended", call);
    }
  }

  #explain(error: unknown, context: Context): AppError {
    if (error instanceof AppError) return error;
    this.#log.error({ err: error, path: context.req.path }, "request failed");
    return storageFault(error, this.#home) ?? new AppError("internal");
  }
}

function requestOf<K extends RouteKey>({ device, params, input }: Call, context: Context): ApiRequest<K> {
  return { context, device, params, ...input } as ApiRequest<K>;
}

function replyWithError(context: Context, error: AppError): Response {
  // The unread rest of a refused body would be taken for the next request.
  if (error.code === "too_large") context.header("Connection", "close");
  return context.json(error.toBody(), error.status);
}
