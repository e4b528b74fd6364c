import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { LSOF, SYSTEM } from "../../../server/platform/listeners.ts";
import { Grants } from "../../../server/sessions/previews/grants.ts";
import { isForeign, toBrowser, toDevServer } from "../../../server/sessions/previews/headers.ts";
import { devServersOf } from "../../../server/sessions/previews/ports.ts";
import { MAX_PREVIEW_GRANTS, PREVIEW_LINK_MS } from "../../../shared/sessions/previews/limits.ts";

const ENDS = { origin: "https://mac.test:8443", appOrigin: "https://mac.test", port: 5173 };

test("a dev server gets a request as from the desk, with none of our cookies", () => {
  const sent = {
    host: "mac.test:8443",
    origin: ENDS.origin,
    referer: `${ENDS.origin}/cart?x=1`,
    cookie: "pocketdeck=token; cart=3;pocketdeck_proof=proof; pocketdeck_preview_1a=pass; pocketdecks=2",
    "tailscale-user-login": "me@mac.test",
    "x-forwarded-host": "mac.test",
    accept: "text/html",
  };
  expect(toDevServer(sent, ENDS)).toEqual({
    host: "localhost:5173",
    origin: "http://localhost:5173",
    referer: "http://localhost:5173/cart?x=1",
    cookie: "cart=3; pocketdecks=2",
    accept: "text/html",
  });
});

test("a reply cannot touch our cookies or be kept by a CDN, and only the app may frame it", () => {
  const reply = {
    "set-cookie": ["pocketdeck=x", "=pocketdeck_proof=x", "cart=3; Domain=mac.test; Path=/"],
    "clear-site-data": '"cookies"',
    "cache-control": "public, max-age=60, s-maxage=600",
    "cloudflare-cdn-cache-control": "max-age=600",
    "x-frame-options": "DENY",
    "content-security-policy": "frame-ancestors 'none'; img-src 'self'",
    location: "http://localhost:5173/login",
  };
  expect(toBrowser(reply, ENDS)).toEqual({
    "set-cookie": ["cart=3; Path=/"],
    "cache-control": "private, max-age=60",
    "content-security-policy": "img-src 'self', frame-ancestors 'self' https://mac.test",
    location: "https://mac.test:8443/login",
  });
  expect(toBrowser({ location: "http://localhost:51730/" }, ENDS)).toMatchObject({
    location: "http://localhost:51730/",
    "cache-control": "private, no-cache",
  });
});

test.each([
  ["GET", {}, false],
  ["POST", { origin: "null", "sec-fetch-site": "same-origin" }, false],
  ["GET", { "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" }, false],
  ["GET", { origin: "https://mac.test:10000" }, true],
  ["GET", { "sec-fetch-site": "same-site", "sec-fetch-mode": "no-cors" }, true],
  ["POST", { "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" }, true],
])("%s with %o is foreign: %s", (method, headers, expected) => {
  expect(isForeign(method, headers, ENDS.origin)).toBe(expected);
});

test("a link works once and for a short time, and its cookie lasts as long as the passkey's proof", () => {
  const grants = new Grants();
  expect(grants.redeem(grants.issue("phone", Infinity, 0), PREVIEW_LINK_MS)).toBeUndefined();
  const link = grants.issue("phone", 5000, 0);
  expect(grants.ofCookie(link, 1)).toBeUndefined();
  const cookie = grants.redeem(link, 1) as string;
  expect([grants.redeem(link, 2), grants.redeem(cookie, 2)]).toEqual([undefined, undefined]);

  const socket = { destroy: vi.fn() };
  grants.ofCookie(cookie, 4999)?.streams.add(socket);
  expect(grants.ofCookie(cookie, 5000)).toBeUndefined();
  grants.expire(5000);
  expect(socket.destroy).toHaveBeenCalledOnce();

  for (let count = 0; count < MAX_PREVIEW_GRANTS * 2; count++) grants.issue("phone", Infinity, 0);
  expect(grants.all()).toHaveLength(MAX_PREVIEW_GRANTS);
});

test("a session is offered what it started and what runs in its project, and nothing else", () => {
  const rows = [
    // pid, parent, folder, port
    [10, 1, "/work/shop", 7420], // pocketdeck
    [11, 10, "/work/shop", 2000], // its tunnel
    [20, 1, "/work/shop", 2001], // the agent itself
    [21, 20, "/tmp", 5173],
    [22, 20, "/tmp", 7420], // our port, on the other kind of address
    [31, 30, "/work/shop", 5174], // another session's, in the same project
    [40, 1, "/work/shop/api", 3000],
    [41, 1, "/work/shop-old", 3001],
    [42, 1, homedir(), 5432],
  ] as const;
  const command = "/usr/bin/node /work/shop/node_modules/.bin/vite --host";
  const survey = {
    listeners: rows.map(([pid, , , port]) => ({ pid, port, hosts: ["127.0.0.1"] })),
    processes: new Map([...rows, [30, 1]].map(([pid, parent]) => [pid, { pid, parent, command }])),
    folders: new Map(rows.map(([pid, , folder]) => [pid, folder])),
  };
  const live = [
    { id: "a", cwd: "/work/shop", agentPid: 20 },
    { id: "b", cwd: "/work/shop", panePid: 30 },
    { id: "c", cwd: homedir() },
  ];
  const offered = live.map((session) => devServersOf(session, live, survey, 10));
  expect(offered.map((servers) => servers.map(({ port }) => port))).toEqual([[3000, 5173], [3000, 5174], []]);
  expect(offered[0][0].command).toBe("node vite --host");
});

test.each([
  ["this system's way", SYSTEM],
  ["lsof, as on a Mac", LSOF],
])("%s finds a listener and its folder", async (_, source) => {
  const cwd = realpathSync(mkdtempSync("/tmp/pocketdeck-가게 "));
  const script = "const s = net.createServer().listen(0, '127.0.0.1', () => console.log(s.address().port))";
  const child = spawn(process.execPath, ["-e", script], { cwd, env: {} });
  onTestFinished(() => {
    child.kill();
    rmSync(cwd, { recursive: true });
  });
  const port = Number(await once(child.stdout, "data"));
  const pid = child.pid as number;
  expect((await source.listeners()).filter((one) => one.pid === pid)).toEqual([
    { pid, port, hosts: ["127.0.0.1"] },
  ]);
  expect((await source.folders([pid])).get(pid)).toBe(cwd);
});
