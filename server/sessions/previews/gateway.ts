import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { KEEP_ALIVE_MS } from "../../transport/listeners.ts";
import { answer, type Exchange, refuseStranger } from "./exchange.ts";
import type { Preview } from "./preview.ts";

/** The only path that needs no link or cookie. It is probed to learn when a new tunnel works. */
export const HEALTH_PATH = "/.pocketdeck/health";

/** A port on loopback that serves one preview, and none of pocketdeck's routes. */
export class Gateway {
  preview: Preview | undefined;
  readonly #server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });

  /** With 0, on any free port. */
  static async listen(port: number): Promise<Gateway> {
    const gateway = new Gateway();
    const server = gateway.#server;
    server.on("request", (request, client) => gateway.#serve({ request, client }));
    server.on("upgrade", (request, client, head) => {
      client.on("error", () => {}).unshift(head);
      gateway.#serve({ request, client });
    });
    await once(server.listen(port, "127.0.0.1").unref(), "listening");
    return gateway;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #serve(exchange: Exchange): void {
    if (exchange.request.url === HEALTH_PATH) answer(exchange, 200, {}, '{"ok":true}');
    else if (this.preview) this.preview.serve(exchange);
    else refuseStranger(exchange);
  }
}
