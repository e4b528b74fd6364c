import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { startPushService } from "../support/push-service.ts";
import { clientFor, startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { openSocket } from "./sockets.ts";

test("a lock closes sockets, voids codes and stops pushes, through a restart, until it is lifted", async () => {
  const sandbox = await testSandbox();
  const push = (await startPushService(sandbox)).subscribe();
  await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox);
  const phone = await server.pair();
  await phone.post("/api/push/subscription", push.subscription);
  const link = await openSocket(phone, "/api/link");
  const { code } = await server.invite();

  expect((await sandbox.pocketdeck("lock", "--json")).stdout).toBe('{"locked":true}\n');
  expect((await sandbox.pocketdeck("pair")).stdout).toContain("Run `pocketdeck unlock` first");
  expect(await link.closed).toBe(CLOSE_CODES.locked);
  const agent = fakeAgent(sandbox);
  agent.ask("cat secrets");
  await until(async () => (await sandbox.pocketdeck("ls")).stdout.includes("waiting"));
  // Its push falls due a moment later, and no device can ask about that during the lock.
  const sqlite = new Sqlite(join(sandbox.dataDir, "pocketdeck.db"), { readonly: true });
  await until(() => sqlite.prepare("SELECT 1 FROM push_attempts").get());
  sqlite.close();
  await sandbox.pocketdeck("unlock");
  expect((await phone.get("/api/push")).body.attempts).toMatchObject([{ outcome: "skipped" }]);
  expect(push.received).toEqual([]);
  expect((await clientFor(server.url).post("/api/pair", { code })).body.error.code).toBe("wrong_code");
  expect(await phone.inbox()).toHaveLength(1);
  await agent.send("SessionEnd", { reason: "other" });

  await phone.post("/api/lock");
  await server.stop("SIGKILL");
  await server.start();
  expect((await phone.get("/api/inbox")).status).toBe(423);
  for (const [command, status] of [
    ["unlock", 200],
    ["lock", 423],
  ] as const) {
    await server.stop();
    expect((await sandbox.pocketdeck(command)).code).toBe(0);
    await server.start();
    expect((await phone.get("/api/inbox")).status).toBe(status);
  }
});

test("a suspended server does not hold the command up, and is locked when it goes on", async () => {
  const { sandbox, server, phone } = await startDeck();
  process.kill(server.pid(), "SIGSTOP");
  const [lock, list] = await Promise.all([sandbox.pocketdeck("lock"), sandbox.pocketdeck("ls")]);
  process.kill(server.pid(), "SIGCONT");
  expect(lock).toMatchObject({ code: 1, stderr: expect.stringContaining("Not confirmed") });
  expect(list).toMatchObject({ code: 1, stderr: expect.stringContaining("does not answer") });
  expect((await phone.get("/api/inbox")).status).toBe(423);
});

test("a request whose body is still on its way does not outlast a lock or a revocation", async () => {
  const { sandbox, server, phone } = await startDeck();
  for (const [command, status] of [
    [["lock"], 423],
    [["devices", "revoke", phone.id], 401],
  ] as const) {
    const headers = { cookie: phone.cookie, "content-length": 2, expect: "100-continue" };
    const slow = request(`${server.url}/api/invitations`, { method: "POST", headers, agent: false });
    await once(slow, "continue");
    await sandbox.pocketdeck(...command);
    const [response] = await once(slow.end("{}"), "response");
    expect(response.resume().statusCode).toBe(status);
    await sandbox.pocketdeck("unlock");
  }
});
