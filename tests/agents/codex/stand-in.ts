import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { WebSocketServer } from "ws";
import type { Sandbox } from "../../support/sandbox.ts";

/** An app server with one thread, for what the pinned Codex cannot be made to send. */
export async function startStandIn(sandbox: Sandbox) {
  const thread = { id: "thread", cwd: sandbox.project, status: { type: "active", activeFlags: [] } };
  const results = {
    initialize: { userAgent: "codex/9.0.0" },
    "thread/loaded/list": { data: [thread.id] },
    "thread/read": { thread },
    "thread/resume": { initialTurnsPage: { data: [{ id: "turn", status: "inProgress" }] } },
  };
  const http = createServer();
  const sockets = new WebSocketServer({ server: http });
  const sendText = (text: string) => {
    for (const socket of sockets.clients) socket.send(text);
  };
  const send = (message: object) => sendText(JSON.stringify(message));
  const standIn = {
    /** By method. */
    results: results as Record<string, unknown>,
    /** What it has been answered, in order. */
    answers: [] as { id: number; result: unknown }[],
    onAnswer: () => {},
    sendText,
    notify: (method: string, params: object) => send({ method, params: { threadId: thread.id, ...params } }),
    ask: (id: number, method: string, params: object) =>
      send({ id, method, params: { threadId: thread.id, ...params } }),
    hangUp() {
      for (const socket of sockets.clients) socket.terminate();
    },
  };
  sockets.on("connection", (socket) =>
    socket.on("message", (data) => {
      const { id, method, result } = JSON.parse(String(data));
      if (!method) {
        standIn.answers.push({ id, result });
        standIn.onAnswer();
      } else if (id !== undefined) {
        const known = standIn.results[method];
        send(known ? { id, result: known } : { id, error: { message: "Unknown method" } });
      }
    }),
  );
  const path = join(sandbox.root, "stand-in.sock");
  await once(http.listen(path), "listening");
  mkdirSync(join(sandbox.codexDir, "app-server-control"), { recursive: true });
  symlinkSync(path, join(sandbox.codexDir, "app-server-control", "app-server-control.sock"));
  sandbox.onDispose(() => {
    standIn.hangUp();
    http.close();
  });
  return standIn;
}
