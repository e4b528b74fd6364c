import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { Link } from "../../server/transport/live-state.ts";
import { MAX_LINK_BACKLOG_BYTES } from "../../shared/platform/limits.ts";

test("a link that has stopped reading is dropped once it is too far behind, and the others go on", async () => {
  const link = new Link("build");
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (socket) => link.accept(socket));
  await once(server, "listening");
  const [stalled, healthy] = [1, 2].map(() => new WebSocket(`ws://127.0.0.1:${server.address().port}`));
  onTestFinished(() => {
    healthy.terminate();
    server.close();
  });
  await Promise.all([once(stalled, "message"), once(healthy, "message")]);
  stalled.pause();

  const change = "x".repeat(2 ** 20);
  // The kernel's buffers hold some as well.
  for (let sent = 0; sent < MAX_LINK_BACKLOG_BYTES * 1.5; sent += change.length) {
    link.remove("inbox", change);
    await once(healthy, "message");
  }
  stalled.resume();
  expect((await once(stalled, "close"))[0]).toBe(1006);
  expect(healthy.readyState).toBe(WebSocket.OPEN);
});
