import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { WebSocket } from "ws";
import { FrameReader } from "../../shared/terminal/frame-reader.ts";
import { costOf } from "../../shared/terminal/frames.ts";
import { CREDIT_STEP } from "../../shared/terminal/limits.ts";
import type { Client } from "./server.ts";

/** A page's end of a terminal or glance socket, with no page. */
export function speakFrames(socket: WebSocket, onOutput: (output: Buffer) => void) {
  const reader = new FrameReader();
  // biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
  const news: any[] = [];
  let earned = 0;
  let stalled = false;
  const request = (message: object) => socket.send(JSON.stringify(message));
  function repay() {
    if (stalled || earned < CREDIT_STEP) return;
    request({ type: "credit", amount: earned });
    earned = 0;
  }
  socket.on("error", () => {});
  socket.on("message", (frame: Buffer, isBinary) => {
    if (!isBinary) return void news.push(JSON.parse(String(frame)));
    const output = Buffer.from(reader.read(frame));
    onOutput(output);
    earned += costOf(frame, output);
    repay();
  });
  return {
    socket,
    news,
    request,
    opened: () => (socket.readyState === socket.OPEN ? undefined : once(socket, "open")),
    closed: new Promise<{ code: number; reason: string }>((resolve) =>
      socket.on("close", (code, reason) => resolve({ code, reason: String(reason) })),
    ),
    type: (keys: string | Buffer) => socket.send(Buffer.from(keys)),
    /** While stalled, it returns no credit. */
    stall(on = true) {
      stalled = on;
      repay();
    },
  };
}

export function terminalSocket(client: Client, sessionId: string, query = {}) {
  const search = new URLSearchParams({ terminal: randomUUID(), seat: "desk", ...query });
  return client.socket(`/api/sessions/${sessionId}/terminal?${search}`);
}
