import type { WebSocket } from "ws";
import { CLOSE_CODES } from "../../shared/core/close-codes.ts";
import { MAX_SOCKETS_PER_DEVICE, SOCKET_PING_MS } from "../../shared/core/limits.ts";
import { AppError } from "../../shared/errors.ts";

/** Every open WebSocket by its device, so that each is kept alive, counted and can be cut off. */
export class DeviceSockets {
  readonly #owners = new Map<WebSocket, string>();
  readonly #revoked = new Set<string>();

  checkRoom(deviceId: string): void {
    if (this.#of(deviceId).length >= MAX_SOCKETS_PER_DEVICE) throw new AppError("too_many_sockets");
  }

  /** False if the device was revoked while its upgrade was under way. */
  add(deviceId: string, socket: WebSocket): boolean {
    this.#owners.set(socket, deviceId);
    let missed = 0;
    const timer = setInterval(() => (++missed > 2 ? socket.terminate() : socket.ping()), SOCKET_PING_MS);
    socket.on("pong", () => {
      missed = 0;
    });
    socket.on("close", () => {
      clearInterval(timer);
      this.#owners.delete(socket);
    });
    if (this.#revoked.has(deviceId)) this.revoke(deviceId);
    return !this.#revoked.has(deviceId);
  }

  revoke(deviceId: string): void {
    this.#revoked.add(deviceId);
    for (const socket of this.#of(deviceId)) {
      // A peer that ignores the closing handshake could otherwise go on sending.
      socket.removeAllListeners("message");
      socket.close(CLOSE_CODES.revoked, "This device was revoked.");
      setTimeout(() => socket.terminate(), 250).unref();
    }
  }

  dispose(): void {
    for (const socket of this.#owners.keys()) socket.terminate();
  }

  #of(deviceId: string): WebSocket[] {
    return [...this.#owners].filter(([, owner]) => owner === deviceId).map(([socket]) => socket);
  }
}
