import type { WebSocket } from "ws";
import {
  MAX_FAR_CHANGE_BYTES,
  MAX_FAR_CHANGES_PER_SECOND,
} from "../../../shared/machines/forwarding/limits.ts";

/** Reads a machine's socket no faster than the limits allow. The rest waits at its sender. */
export function pace(socket: WebSocket): void {
  // When all that was read so far would have been read at the steady rate. It may run a second ahead.
  let paidUntil = 0;
  socket.on("message", (data: Buffer) => {
    const now = performance.now();
    const seconds = Math.max(1 / MAX_FAR_CHANGES_PER_SECOND, data.length / MAX_FAR_CHANGE_BYTES);
    paidUntil = Math.max(paidUntil, now) + seconds * 1000;
    if (paidUntil - now <= 1000 || socket.isPaused) return;
    socket.pause();
    const resumeWhenPaid = (): void => {
      const owedMs = paidUntil - performance.now() - 1000;
      if (owedMs > 0) setTimeout(resumeWhenPaid, owedMs).unref();
      else socket.resume();
    };
    setImmediate(resumeWhenPaid);
  });
}
