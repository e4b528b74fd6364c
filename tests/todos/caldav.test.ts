import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MIRROR_MAX_RETRY_MS } from "../../shared/todos/limits.ts";
import { testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";
import { PASSWORD, startRadicale, vtodo } from "./radicale.ts";
import { AWKWARD, configure, doctorOnMirror, mirrorIs, todoCommand } from "./support.ts";

async function start(account = {}) {
  const sandbox = await testSandbox();
  const radicale = await startRadicale(sandbox);
  configure(sandbox, { caldav: { ...radicale.account, ...account } });
  const server = await startServer(sandbox);
  const phone = await server.pair();
  const todo = todoCommand(sandbox);
  /** Gives the requests that wrote. */
  const mirrored = async (...args: string[]) => {
    radicale.link.methods.length = 0;
    await todo(...args);
    await mirrorIs(phone, "current");
    return radicale.link.methods.filter((method) => !["PROPFIND", "REPORT"].includes(method));
  };
  return { sandbox, radicale, server, phone, todo, mirrored };
}

test("todos reach Radicale as typed, in an orange list, and edits by hand are repaired", async () => {
  const { radicale, server, mirrored } = await start();
  await radicale.makeList("events", "claude code", "VEVENT");
  await mirrored("set", ...AWKWARD);
  expect(radicale.lists().find(({ name }) => name === "Claude Code")?.props).toMatchObject({
    "ICAL:calendar-color": "#FF9500",
    "C:supported-calendar-component-set": "VTODO",
  });
  expect(radicale.titles()).toEqual(AWKWARD.map((text) => `[app·a1b2] ${text}`));
  expect(radicale.items()[0].note).toBe(`a1b2c3d4#1\n${server.url}/todos`);
  expect(await mirrored("set", ...AWKWARD)).toEqual([]);
  expect(await mirrored("done", "1")).toEqual(["PUT"]);

  const [, edited, deleted] = radicale.items();
  await radicale.direct(
    "PUT",
    edited.path,
    edited.data.replace("SUMMARY:", "DUE:20300101T000000Z\r\nSUMMARY:x"),
  );
  await radicale.direct("DELETE", deleted.path);
  await radicale.direct(
    "PUT",
    edited.path.replace(/[^/]+$/, "old.ics"),
    vtodo("old", "[app·dead] x", "deadbeef#1"),
  );
  expect(await mirrored("doing", "4")).toEqual(["PUT", "PUT", "PUT"]);
  expect(await mirrored("prune")).toEqual(["DELETE"]);
  expect(radicale.items()).toMatchObject([
    { status: "COMPLETED", priority: "" },
    { title: edited.title, status: "NEEDS-ACTION", data: expect.stringContaining("DUE:2030") },
    { title: deleted.title },
    { title: `▶ [app·a1b2] ${AWKWARD[3]}`, priority: "1" },
  ]);

  await radicale.direct("DELETE", edited.path.replace(/[^/]+$/, ""));
  await mirrored("set", "anew");
  expect(radicale.titles()).toEqual(["[app·a1b2] anew"]);
});

test("a redirect elsewhere is named, a bare host is enough, and a read-only list holds up no other", async () => {
  const { sandbox, radicale, phone, todo } = await start();
  const failure = async () => {
    await phone.post("/api/todos/mirror/retry");
    return (await mirrorIs(phone, "failing", "mirror_failed")).problem.message;
  };
  radicale.link.answer = () => [301, { location: radicale.directUrl }];
  expect(await failure()).toContain(`keeps its lists at ${radicale.directUrl}`);

  await radicale.makeList("locked", "Claude Code");
  radicale.link.answer = (method, path) => {
    if (path === "/.well-known/caldav") return [301, { location: "/dev/" }];
    if (path === "/") return [405];
    return method === "PUT" && path.includes("/locked/") ? [403] : undefined;
  };
  await todo("set", "a");
  await todoCommand(sandbox, { CC_TODO_LIST: "Work" })("set", "b", "--session", "ffff");
  expect(await failure()).toContain("PUT with 403");
  await expect.poll(() => radicale.titles("Work")).toEqual(["[app·ffff] b"]);
});

test("a wrong password and a server that is down are named with the fix, and the password never shows", async () => {
  const { sandbox, radicale, server, phone, todo } = await start({ password: "wr0ng-pass" });
  await todo("set", "a");
  const refused = await mirrorIs(phone, "failing", "caldav_password");
  expect(refused.problem.message).toContain("config.json");
  expect(await doctorOnMirror(sandbox)).toMatchObject({ status: "warning", fix: refused.problem.message });
  const reports = async () => [
    server.output(),
    await sandbox.pocketdeck("doctor"),
    await sandbox.pocketdeck("doctor", "--json"),
    (await phone.post("/api/todos/mirror/retry")).body,
    (await phone.get("/api/todos")).body,
  ];
  const said: unknown[] = [refused, await reports()];

  await server.stop();
  configure(sandbox, { mirror: " CalDAV ", caldav: radicale.account });
  radicale.goDown();
  await server.start();
  const down = await mirrorIs(phone, "failing", "caldav_unreachable");
  expect(down.problem.message).toContain("ECONNREFUSED");
  said.push(down, await reports());
  await radicale.comeBack();
  // Each try above has doubled the wait for the next, and a slow machine has made more of them.
  await expect.poll(() => radicale.titles(), { timeout: MIRROR_MAX_RETRY_MS }).toEqual(["[app·a1b2] a"]);

  await server.stop();
  configure(sandbox, { caldav: { ...radicale.account, url: `http://dev:wr0ng-pass@127.0.0.1:1` } });
  const { stderr } = await sandbox.pocketdeck("up", "--port", "0");
  expect(stderr).toContain('"todos.caldav.url": use "username" and "password"');
  for (const password of ["wr0ng-pass", '"a\\qwr0ng-pass"', '"a"wr0ng-pass"', '["wr0ng-pass"]']) {
    const caldav = `{"url": "${radicale.account.url}", "username": "dev", "password": ${password}}`;
    sandbox.write(join(sandbox.dataDir, "config.json"), `{"todos": {"caldav": ${caldav}}}`);
    const mistyped = await sandbox.pocketdeck("up", "--port", "0", "--tunnel", "none");
    expect(mistyped.stderr).toContain("config.json, line 1");
    said.push(mistyped);
  }
  said.push(await sandbox.pocketdeck("doctor", "--json"));
  const log = readFileSync(join(sandbox.dataDir, "logs", "server.log"), "utf8");
  expect(log).toContain("caldav_password");
  const shown = JSON.stringify([log, stderr, server.output(), said]);
  for (const secret of [PASSWORD, "wr0ng-pass"]) {
    expect(shown).not.toContain(secret);
    expect(shown).not.toContain(Buffer.from(`dev:${secret}`).toString("base64"));
  }
});

test("the doctor tries the CalDAV server now, whatever the last run of the mirror found", async () => {
  const { sandbox, radicale, mirrored } = await start();
  expect(await doctorOnMirror(sandbox)).toMatchObject({ status: "ok" });
  await mirrored("set", "a");
  radicale.goDown();
  const { stdout } = await sandbox.pocketdeck("doctor");
  expect(stdout).toMatch(/warn +Reminders +Todos do not reach Reminders/);
  await radicale.comeBack();
  expect(await doctorOnMirror(sandbox)).toMatchObject({ status: "ok" });
});
