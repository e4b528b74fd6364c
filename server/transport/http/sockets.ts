import { EventEmitter } from "node:events";
import type { WebSocket } from "ws";
import { AppError } from "../../../shared/errors.ts";
import { CLOSE_CODES } from "../../../shared/platform/close-codes.ts";
import { MAX_SOCKETS_PER_DEVICE, SOCKET_PING_MS } from "../../../shared/platform/limits.ts";

function cutOff(socket: WebSocket, code: number, reason: string): void {
  // A peer that ignores the closing handshake could otherwise go on sending.
  socket.removeAllListeners("message");
  socket.close(code, reason);
  setTimeout(() => socket.terminate(), 250).unref();
}

/**
 * Every open WebSocket by its device, so that each is kept alive, counted and can be cut off. A feature that
 * holds other connections listens for `cutOff` and `lockedOut`, and ends them.
 */
export class DeviceSockets extends EventEmitter<{ cutOff: [deviceId: string]; lockedOut: []; unlocked: [] }> {
  readonly #owners = new Map<WebSocket, string>();

  checkRoom(deviceId: string): void {
    if (this.#of(deviceId).length >= MAX_SOCKETS_PER_DEVICE) throw new AppError("too_many_sockets");
  }

  /** A socket keeps the role that it was opened with, so it ends when the proof behind that does. */
  add(deviceId: string, socket: WebSocket, provenUntil: number | undefined): void {
    this.#owners.set(socket, deviceId);
    let missed = 0;
    const pings = setInterval(() => (++missed > 2 ? socket.terminate() : socket.ping()), SOCKET_PING_MS);
    // By the calendar, since timers stand still while the machine sleeps.
    const expiry =
      provenUntil &&
      setInterval(() => {
        if (Date.now() >= provenUntil) cutOff(socket, CLOSE_CODES.proveAgain, "Use the passkey again.");
      }, 500);
    socket.on("pong", () => {
      missed = 0;
    });
    socket.on("close", () => {
      clearInterval(pings);
      clearInterval(expiry);
      this.#owners.delete(socket);
    });
  }

  revoke(deviceId: string): void {
    for (const socket of this.#of(deviceId)) cutOff(socket, CLOSE_CODES.revoked, "This device was revoked.");
    this.emit("cutOff", deviceId);
  }

  /** For when a device's passkey or proof has changed, and its role has to be worked out again. */
  readmit(deviceId: string): void {
    for (const socket of this.#of(deviceId)) cutOff(socket, CLOSE_CODES.proveAgain, "Connect again.");
    this.emit("cutOff", deviceId);
  }

  lockOut(): void {
    for (const socket of this.#owners.keys()) cutOff(socket, CLOSE_CODES.locked, "pocketdeck is locked.");
    this.emit("lockedOut");
  }

  dispose(): void {
    for (const socket of this.#owners.keys()) socket.terminate();
  }

  #of(deviceId: string): WebSocket[] {
    return [...this.#owners].filter(([, owner]) => owner === deviceId).map(([socket]) => socket);
  }
}
