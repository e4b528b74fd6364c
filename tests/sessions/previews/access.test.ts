import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createPasskey } from "../../access/authenticator.ts";
import { createSandbox, type Sandbox } from "../../support/sandbox.ts";
import { type Client, clientFor, type Server, startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";
import { ECHO_SERVER, startDevServer } from "./support.ts";

let sandbox: Sandbox;
let server: Server;
let phone: Awaited<ReturnType<Server["pair"]>>;
let dev: Awaited<ReturnType<typeof startDevServer>>;

beforeAll(async () => {
  sandbox = await createSandbox();
  server = await startServer(sandbox);
  phone = await server.pair();
  dev = await startDevServer(phone, sandbox.project);
});
afterAll(() => sandbox.dispose());

/** A browser that has followed a new link. It has the device's cookie too, as one on the same host would. */
async function enter(device: Client = phone, { path, port } = dev) {
  const { url } = (await device.post(path, { port })).body;
  const { origin } = new URL(url);
  const [pass] = (await fetch(url, { redirect: "manual" })).headers.getSetCookie()[0].split(";");
  return { url, origin, ...clientFor(origin, `${device.cookie}; ${pass}; cart=3`) };
}

/** Opens a socket and an endless response. What it returns waits for both to be cut. */
async function holdOpen(browser: Awaited<ReturnType<typeof enter>>) {
  const socket = browser.socket("/");
  await once(socket, "message");
  const response = await fetch(`${browser.origin}/endless`, { headers: { cookie: browser.cookie } });
  const cut = Promise.all([once(socket, "close"), response.text().catch(() => {})]);
  return () => cut;
}

test("a link lets in one browser, and the dev server sees none of our cookies", async () => {
  const browser = await enter();
  expect(browser.origin).not.toBe(server.url);
  const reply = await browser.post("/api/sessions?x=1", "hello");
  expect(JSON.parse(reply.body)).toMatchObject({
    url: "/api/sessions?x=1",
    body: "hello",
    headers: { cookie: "cart=3", host: `localhost:${dev.port}` },
  });
  expect(reply.headers.getSetCookie()).toEqual(["theme=dark"]);
  const socket = browser.socket("/", { origin: browser.origin });
  expect(JSON.parse(String(await once(socket, "message").then(([data]) => data))).cookie).toBe("cart=3");
  socket.close();

  const stranger = clientFor(browser.origin, phone.cookie);
  const link = new URL(browser.url).pathname;
  expect([(await stranger.get(link)).status, (await stranger.get("/")).status]).toEqual([401, 401]);
  expect(String(await once(stranger.socket("/"), "error"))).toContain("401");
  expect((await browser.get(link)).status).toBe(200);

  const audit = JSON.stringify((await phone.get("/api/audit")).body);
  expect(audit).toContain("Opened a preview");
  expect(audit).toContain(`localhost:${dev.port}`);
  expect(audit).not.toContain(link.split("/").at(-1));
});

test("a preview's pages and the API refuse each other", async () => {
  const browser = await enter();
  for (const headers of [{ origin: browser.origin }, { "sec-fetch-site": "same-site" }]) {
    expect((await phone.request("GET", "/api/sessions", undefined, headers)).status).toBe(403);
  }
  expect(String(await once(browser.socket("/", { origin: server.url }), "error"))).toContain("403");
  const shadowed = clientFor(server.url, `pocketdeck=set-by-a-preview; ${phone.cookie}`);
  expect((await shadowed.get("/api/me")).status).toBe(200);
});

test("only a port of the session's opens, and only for a full device", async () => {
  const other = await startDevServer(phone, sandbox.folder("other"));
  const gateway = Number(new URL((await enter()).origin).port);
  const codeFor = async (port: unknown, device: Client = phone) =>
    (await device.post(dev.path, { port })).body.error?.code;
  expect((await phone.get(dev.path)).body.ports).toMatchObject([{ port: dev.port, open: true }]);
  expect(await codeFor(other.port)).toBe("port_not_offered");
  expect([await codeFor(server.port), await codeFor(gateway)]).toEqual(["own_port", "own_port"]);
  expect(await codeFor("80")).toBe("bad_request");
  expect(await codeFor(dev.port, await server.pair("approve"))).toBe("role_too_low");
});

test("it follows a restart of the dev server, and not a stranger who takes the port", async () => {
  const loop = 'while :; do node "$0" 127.0.0.1 "$1"; until rm again 2>/dev/null; do sleep 0.1; done; done';
  const folder = sandbox.folder("restarts");
  const restarting = await startDevServer(phone, folder, (port) => ["sh", "-c", loop, ECHO_SERVER, port]);
  const browser = await enter(phone, restarting);
  await browser.get("/exit");
  await until(async () => !(await phone.get(restarting.path)).body.ports.length);

  const stranger = createServer((_, response) => response.end("private"));
  onTestFinished(() => void stranger.close());
  await once(stranger.listen(restarting.port, "127.0.0.1"), "listening");
  expect(await browser.get("/")).toMatchObject({
    status: 503,
    body: expect.stringContaining("does not answer"),
  });
  await once(stranger.close(), "close");
  sandbox.write(`${folder}/again`, "");
  await until(async () => (await browser.get("/")).status === 200, { everyMs: 200 });
});

test("a revocation shuts out that device's browser at once, and no other", async () => {
  const tablet = await server.pair();
  const [kept, lost] = [await enter(), await enter(tablet)];
  const unused = (await tablet.post(dev.path, { port: dev.port })).body.url;
  const isCut = await holdOpen(lost);
  await phone.request("DELETE", `/api/devices/${tablet.id}`);
  await isCut();
  expect([(await lost.get("/")).status, (await fetch(unused)).status]).toEqual([401, 401]);
  expect((await kept.get("/")).status).toBe(200);
});

test("once a device has a passkey, only a link made with its proof lets a browser in", async () => {
  const tablet = await server.pair();
  const before = await enter(tablet);
  const proven = await createPasskey(server).enrol(tablet);
  expect((await before.get("/")).status).toBe(401);
  expect((await tablet.post(dev.path, { port: dev.port })).body.error.code).toBe("passkey_needed");
  expect(JSON.parse((await (await enter(proven)).get("/")).body).headers.cookie).toBe("cart=3");
});

test.each([
  ["the lock", () => phone.post("/api/lock").then(() => sandbox.pocketdeck("unlock"))],
  ["the person", () => phone.request("DELETE", dev.path)],
  ["the session", () => phone.request("DELETE", `/api/sessions/${dev.id}`)],
])("it is ended for good by %s", async (_, end) => {
  const browser = await enter();
  const isCut = await holdOpen(browser);
  await end();
  await isCut();
  expect((await browser.get("/")).status).toBe(401);
});
