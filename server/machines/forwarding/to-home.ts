import { EventEmitter } from "node:events";
import type { Server } from "node:http";
import type { Duplex } from "node:stream";
import { createAdaptorServer, upgradeWebSocket } from "@hono/node-server";
import { type WebSocket, WebSocketServer } from "ws";
import type { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import type {
  MachineCall,
  MachineNews,
  MachineStream,
} from "../../../shared/machines/forwarding/contract.ts";
import { MAX_FAR_JSON_BYTES } from "../../../shared/machines/forwarding/limits.ts";
import { MAX_FRAME_BYTES } from "../../../shared/platform/limits.ts";
import type { Core } from "../../transport/core.ts";
import { ExplainingSocket } from "../../transport/http/explaining-socket.ts";
import { readInput } from "../../transport/http/input.ts";
import type { Home } from "../link/ends.ts";
import { Feed, type LastOfItem } from "./feed.ts";
import { asSocket } from "./stream-socket.ts";
import {
  BYTES_PATH,
  CALLS_PATH,
  FEED_PATH,
  fromHeader,
  OPENED_WITH_HEADER,
  STREAM_PATH,
  VOUCHER_HEADER,
  Voucher,
} from "./wire.ts";

/** This machine as its home sees it: its routes, its live state, and the home's own calls. */
export class ToHome extends EventEmitter<{ linked: [] }> {
  /** The inbox supplies it. */
  lastOfItem: LastOfItem = () => undefined;
  readonly #core: Core;
  readonly #home: Home;
  readonly #streams = new Set<Duplex>();
  #feed: Feed | undefined;

  constructor(core: Core, home: Home) {
    super();
    this.#core = core;
    this.#home = home;
    core.api.sockets.on("lockedOut", () => {
      for (const stream of this.#streams) stream.destroy();
    });
    const { admission, fromHome } = core.api;
    admission.vouchedFor = ({ req }) => ({
      ...fromHeader(req.header(VOUCHER_HEADER), Voucher),
      fromHome: true,
    });
    fromHome.get(FEED_PATH, (context) =>
      upgradeWebSocket(context, { onOpen: (_, { raw }) => this.#startFeed(raw as WebSocket) }),
    );
    const sockets = new WebSocketServer({
      noServer: true,
      maxPayload: MAX_FRAME_BYTES,
      WebSocket: ExplainingSocket,
    });
    // It never listens: it is handed the link's streams.
    const server = createAdaptorServer({ fetch: fromHome.fetch, websocket: { server: sockets } }) as Server;
    home.serve(STREAM_PATH, (stream) => {
      stream.respond({ ":status": 200 });
      server.emit("connection", asSocket(stream));
    });
  }

  /** Whether the home has this machine's state, and hears what it is told. */
  get isLinked(): boolean {
    return this.#feed?.isReady ?? false;
  }

  /** It arrives after every change made before it. While there is no link, it is dropped. */
  tell<Schema extends z.ZodType>({ name }: MachineNews<Schema>, value: z.input<Schema>): void {
    this.#feed?.tell({ type: "news", name, value });
  }

  /** Call before the server listens. A locked machine refuses the call. */
  answer<Body extends z.ZodType, Reply extends z.ZodType>(
    { name, body }: MachineCall<Body, Reply>,
    handler: (body: z.output<Body>) => z.input<Reply> | Promise<z.input<Reply>>,
  ): void {
    const { admission, fromHome } = this.#core.api;
    fromHome.post(`${CALLS_PATH}/${name}`, async (context) => {
      const input = await readInput({ access: "full", body, maxBodyBytes: MAX_FAR_JSON_BYTES }, context);
      if (admission.isLockedHere()) throw new AppError("locked");
      return context.json((await handler(input.body as z.output<Body>)) as object);
    });
  }

  /** A lock ends these streams, and refuses new ones. */
  accept<Schema extends z.ZodType>(
    { name, schema }: MachineStream<Schema>,
    handler: (stream: Duplex, openedWith: z.output<Schema>) => Promise<void>,
  ): void {
    this.#home.serve(`${BYTES_PATH}/${name}`, (stream, headers) => {
      stream.on("close", () => this.#streams.delete(stream));
      const openedWith = fromHeader(headers[OPENED_WITH_HEADER], schema);
      if (openedWith === undefined || this.#core.api.admission.isLockedHere()) return void stream.destroy();
      this.#streams.add(stream);
      stream.respond({ ":status": 200 });
      handler(stream, openedWith).catch(() => stream.destroy());
    });
  }

  #startFeed(socket: WebSocket): void {
    this.#feed?.end();
    this.#feed = new Feed(this.#core, socket, this.lastOfItem, () => this.emit("linked"));
  }
}
