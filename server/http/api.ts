import { upgradeWebSocket } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { WebSocket } from "ws";
import type { Route } from "../../shared/core/definitions.ts";
import { MAX_BODY_BYTES } from "../../shared/core/limits.ts";
import type { Device } from "../../shared/devices/contract.ts";
import { AppError } from "../../shared/errors.ts";
import { splitRouteKey } from "../../shared/request.ts";
import { type Role, roleAllows } from "../../shared/roles.ts";
import {
  type AccessOf,
  type ParamsOf,
  type Parsed,
  type ReplyOf,
  ROUTES,
  type RouteKey,
} from "../../shared/routes.ts";
import type { Addresses } from "../core/addresses.ts";
import type { Log } from "../core/log.ts";
import { guardDoor } from "./guards.ts";
import { parseInput, readJson } from "./input.ts";
import { DeviceSockets } from "./sockets.ts";

export interface ApiRequest<K extends RouteKey> {
  params: ParamsOf<K>;
  query: Parsed<K, "query">;
  body: Parsed<K, "body">;
  device: AccessOf<K> extends Role ? Device : undefined;
  context: Context;
}

type Awaitable<T> = T | Promise<T>;
type Handler<K extends RouteKey> = (request: ApiRequest<K>) => Awaitable<ReplyOf<K> | Response>;
type Authenticate = (context: Context) => Promise<Device>;

/** Mounts the routes of `shared/routes.ts`, each on its own door and behind its own role. */
export class Api {
  /** The TCP door. It trusts nobody: the tunnel arrives from loopback too. */
  readonly remote = new Hono();
  /** The Unix socket, for hooks and the CLI. */
  readonly local = new Hono();
  readonly sockets: DeviceSockets;
  authenticate: Authenticate = () => Promise.reject(new AppError("unpaired"));

  constructor(addresses: Addresses, log: Log) {
    this.sockets = new DeviceSockets();
    guardDoor(this.remote, addresses);
    for (const door of [this.remote, this.local]) {
      door.notFound((context) => replyWithError(context, new AppError("not_found")));
      door.onError((error, context) => {
        if (error instanceof AppError) return replyWithError(context, error);
        log.error({ err: error, path: context.req.path }, "request failed");
        return replyWithError(context, new AppError("internal"));
      });
    }
  }

  /** Several keys share a handler when the CLI and the app ask for the same thing. */
  handle<K extends RouteKey>(keys: K | K[], handler: Handler<K>): void {
    for (const key of [keys].flat() as K[]) {
      const route: Route = ROUTES[key];
      const [method, path] = splitRouteKey(key);
      const door = route.access === "local" ? this.local : this.remote;
      door.on(method, path, async (context) => {
        const device = await this.#admit(route, context);
        await limitBody(route, context);
        const reply = await handler({
          context,
          device,
          params: context.req.param(),
          query: route.query && parseInput(route.query, context.req.query()),
          body: route.body && parseInput(route.body, await readJson(context)),
        } as ApiRequest<K>);
        return reply instanceof Response ? reply : context.json(reply as object);
      });
    }
  }

  /** `accept` may throw to refuse the upgrade. What it returns gets the open socket. */
  socket<K extends RouteKey>(
    key: K,
    accept: (request: ApiRequest<K>) => Awaitable<(socket: WebSocket) => void>,
  ): void {
    this.handle(key, async (request) => {
      if (request.context.req.header("upgrade")?.toLowerCase() !== "websocket") {
        throw new AppError("bad_request", "This route is a WebSocket. Connect with an upgrade.");
      }
      const device = request.device as Device;
      this.sockets.checkRoom(device.id);
      const open = await accept(request);
      return upgradeWebSocket(request.context, {
        onOpen: (_, { raw }) => {
          if (this.sockets.add(device.id, raw as WebSocket)) open(raw as WebSocket);
        },
      });
    });
  }

  async #admit({ access }: Route, context: Context): Promise<Device | undefined> {
    if (access === "open" || access === "local") return undefined;
    const device = await this.authenticate(context);
    if (!roleAllows(device.role, access)) throw new AppError("role_too_low");
    return device;
  }
}

async function limitBody({ maxBodyBytes = MAX_BODY_BYTES }: Route, context: Context): Promise<void> {
  if (context.req.method === "GET") return;
  const onError = (): never => {
    throw new AppError("too_large", `The request is larger than ${maxBodyBytes / 1024} KB. Send less.`);
  };
  await bodyLimit({ maxSize: maxBodyBytes, onError })(context, async () => {});
}

function replyWithError(context: Context, error: AppError): Response {
  // The unread rest of a refused body would be taken for the next request.
  if (error.code === "too_large") context.header("Connection", "close");
  return context.json(error.toBody(), error.status);
}
