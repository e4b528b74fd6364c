import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PairingCodes } from "../../server/access/devices/codes.ts";
import { CODE_LIFETIME_MS, MAX_OPEN_CODES } from "../../shared/access/devices/limits.ts";
import { MAX_HOOK_BYTES } from "../../shared/agents/limits.ts";
import { MAX_PENDING_PER_SESSION } from "../../shared/inbox/limits.ts";
import { MAX_BODY_BYTES, MAX_FRAME_BYTES, MAX_SOCKETS_PER_DEVICE } from "../../shared/platform/limits.ts";
import { MAX_COMMAND_BYTES, MAX_LIVE_SESSIONS } from "../../shared/sessions/limits.ts";
import { startDeck } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { until } from "../support/wait.ts";
import { callRoute, send, TABLE, wireFor } from "./raw-request.ts";
import { jsonSchemaOf, pastEachEdge, sampleOf } from "./samples.ts";
import { openSocket } from "./sockets.ts";

test("every route refuses a body, and each of its fields, just past the stated maximum", async () => {
  const { sandbox, server, phone } = await startDeck();
  const headers = { cookie: phone.cookie };
  let tried = 0;
  for (const [key, route] of Object.entries(TABLE)) {
    const listener =
      route.access === "local"
        ? { socketPath: join(sandbox.dataDir, "pocketdeck.sock") }
        : { port: server.port };
    if (!key.startsWith("GET")) expect((await callRoute(listener, key, headers)).code, key).toBe("too_large");
    const parts = (["query", "body"] as const).flatMap((part) =>
      route[part] ? [[part, jsonSchemaOf(route[part])] as const] : [],
    );
    const small = Object.fromEntries(parts.map(([part, schema]) => [part, sampleOf(schema)]));
    for (const [part, schema] of parts) {
      for (const { field, value } of pastEachEdge(schema)) {
        const { method, path, body } = wireFor(key, { ...small, [part]: value });
        const length = body && { "content-length": Buffer.byteLength(body) };
        const { status, message } = await send(
          { ...listener, method, path, headers: { ...headers, ...length } },
          body,
        );
        expect([400, 413], `${key} ${field}`).toContain(status);
        // Only the first mistake is named, and a sample may miss another field's pattern.
        const blamed = route[part]?.safeParse(value).error?.issues[0]?.path.join(".");
        if (status === 400 && blamed === field) expect(message, key).toContain(`"${field}"`);
        tried += Number(blamed === field);
      }
    }
  }
  expect(tried).toBeGreaterThan(20);
});

test("a body is taken at the limit, and refused past it even when its length is not announced", async () => {
  const { server, phone } = await startDeck();
  const post = (bytes: number) => {
    const headers = { cookie: phone.cookie, "transfer-encoding": "chunked" };
    return send({ port: server.port, method: "POST", path: "/api/invitations", headers }, "{}".padEnd(bytes));
  };
  expect([(await post(MAX_BODY_BYTES)).status, (await post(MAX_BODY_BYTES + 1)).status]).toEqual([200, 413]);
});

test("a frame past the limit closes only its socket, and a device has only so many sockets", async () => {
  const { server, phone } = await startDeck();
  const links = [];
  while (links.length < MAX_SOCKETS_PER_DEVICE) links.push(await openSocket(phone, "/api/link"));
  await expect(openSocket(phone, "/api/link")).rejects.toThrow("429");
  await openSocket(await server.pair("view"), "/api/link");

  const ping = '{"type":"ping"}';
  const reasons = [0, 2].map((at) => once(links[at].socket, "close").then(([, reason]) => String(reason)));
  links[0].socket.send(ping.padEnd(MAX_FRAME_BYTES + 1));
  links[2].socket.send(Buffer.from([0xff]), { binary: false });
  expect(await Promise.all(reasons)).toEqual(["A frame is at most 256 KB.", "A text frame must be UTF-8."]);
  expect(await links[0].closed).toBe(1009);
  links[1].socket.send(ping.padEnd(MAX_FRAME_BYTES));
  await until(() => links[1].messages.some(({ type }) => type === "pong"));
  await until(() => openSocket(phone, "/api/link"));
});

test("a prompt past a session's share of the inbox, and a hook past its size, are left to the terminal", async () => {
  const { sandbox, phone } = await startDeck();
  const agent = fakeAgent(sandbox);
  const silent = { code: 0, stdout: "", stderr: "" };
  expect(await agent.send("UserPromptSubmit", { prompt: "x".repeat(MAX_HOOK_BYTES) })).toEqual(silent);
  expect(await phone.sessions()).toEqual([]);

  await agent.send("SessionStart");
  const held = Array.from({ length: MAX_PENDING_PER_SESSION }, (_, at) => agent.ask(`echo ${at}`));
  await until(async () => (await phone.inbox()).length === MAX_PENDING_PER_SESSION, { everyMs: 200 });
  expect(await agent.ask("one more")).toEqual(silent);
  expect(await phone.inbox()).toHaveLength(MAX_PENDING_PER_SESSION);
  await agent.send("SessionEnd", { reason: "other" });
  await Promise.all(held);
});

test("no session is started with too long a command, or beside too many others", async () => {
  const { sandbox, phone } = await startDeck();
  const start = (...args: string[]) =>
    phone.post("/api/sessions", { cwd: sandbox.project, command: ["cat", "-", ...args] });
  expect((await start("x".repeat(MAX_COMMAND_BYTES))).status).toBe(413);
  for (let count = 1; count < MAX_LIVE_SESSIONS; count++) await fakeAgent(sandbox).send("SessionStart");
  await until(async () => (await phone.sessions()).length === MAX_LIVE_SESSIONS - 1);
  expect([(await start()).status, (await start()).status]).toEqual([200, 429]);
});

test("a code ends with its lifetime, and when too many newer ones are open", () => {
  const codes = new PairingCodes();
  const [oldest, next, third] = Array.from({ length: MAX_OPEN_CODES + 1 }, () => codes.issue("view", 0).code);
  expect(() => codes.redeem(oldest, "", 0)).toThrow("wrong, used or expired");
  expect(codes.redeem(next, "", CODE_LIFETIME_MS - 1)).toBe("view");
  expect(() => codes.redeem(third, "", CODE_LIFETIME_MS)).toThrow("wrong, used or expired");
});
