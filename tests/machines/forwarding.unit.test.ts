import { once } from "node:events";
import { deflateRawSync } from "node:zlib";
import { Hono } from "hono";
import { expect, test } from "vitest";
import { z } from "zod";
import { FarScreens } from "../../server/machines/forwarding/far-screens.ts";
import { LinkState, MERGED } from "../../shared/live-state.ts";
import {
  FAR_WRITE_FRESH_MS,
  MAX_FAR_CHANGES_PER_SECOND,
  MAX_FAR_JSON_BYTES,
  MAX_FAR_MEMBER_BYTES,
  MAX_FAR_MEMBERS,
} from "../../shared/machines/forwarding/limits.ts";
import { isServedToHome } from "../../shared/machines/forwarding/reach.ts";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { OwnedId } from "../../shared/platform/contract.ts";
import { TABLE } from "../access/raw-request.ts";
import { jsonSchemaOf, sampleOf } from "../access/samples.ts";
import { openSocket } from "../access/sockets.ts";
import { until } from "../support/wait.ts";
import { addScripted, startTransport } from "./in-process.ts";

const READY = { type: "ready" };
const ANSWER = "POST /api/inbox/:id/answer";

const put = (collection: string, value: unknown) => ({ type: "put", collection, value });
const BARE_SESSION = Object.fromEntries(
  Object.entries(LinkState.shape.sessions.element.shape).flatMap(([name, field]) =>
    field.isOptional() ? [] : [[name, field.isNullable() ? null : sampleOf(jsonSchemaOf(field))]],
  ),
);
const session = (id: string, fields = {}) => ({ ...BARE_SESSION, id, ...fields });
const item = (id: string, fields = {}) => ({
  ...{ id, sessionId: null, title: "A plan", status: "pending", path: "direct", createdAt: 1 },
  ...{ endedAt: null, outcome: null, kind: "plan", detail: { markdown: "" }, ...fields },
});
const codeOf = async (reply) => (await reply).body.error?.code ?? "ok";

/** A home with one session of its own, and a scripted machine. */
async function start(aheadMs = 0) {
  const home = await startTransport();
  const { api, link } = home;
  const own = session("own", { machine: null });
  link.provide("sessions", () => [own]);
  link.provide("inbox", () => []);
  api.socket("GET /api/link", () => (socket) => link.accept(socket));
  api.socket("GET /api/sessions/:id/terminal", () => () => {});
  api.handle("GET /api/sessions", () => ({ sessions: [own] }));
  api.handle("GET /api/inbox", () => ({ items: [] }));
  api.handle([ANSWER, "GET /api/sessions/:id/names", "POST /api/lock"], () => ({ by: "the home" }));
  const far = await addScripted(home, "laptop", aheadMs);
  const fault = () => until(() => link.list("machineFaults")[0], { everyMs: 5 });
  return { home, own, far, fault, phone: await home.phone() };
}

test("every route that takes a role is served by the machine that it names, or is the home's own", async () => {
  const [home, far] = [await startTransport(), await startTransport()];
  for (const key of Object.keys(TABLE)) far.api.handle(key, () => new Response());
  const reached = new Set<string>();
  far.api.admission.check = (route) =>
    void reached.add(Object.keys(TABLE).find((key) => TABLE[key] === route));
  const { id } = home.add("laptop", await far.serveHome());
  const { forwarding } = home.api;

  const forDevices = Object.keys(TABLE).filter((key) => !["open", "local"].includes(TABLE[key].access));
  for (const key of forDevices) {
    const call = { key, device: home.device, params: key.includes(":id") ? { id: `${id}~a` } : {} };
    const app = new Hono().all("*", async (context) => {
      const machine = forwarding.machineFor(call, context);
      await forwarding.reply({ ...call, machine }, context, () => {});
      return context.text("");
    });
    await app.onError(() => new Response()).request("/?machine=laptop", { method: key.split(" ")[0] });
  }
  const forwarded = forDevices.filter((key) => !["home", "handler"].includes(TABLE[key].reach));
  expect([...reached]).toEqual(forwarded);

  const served = far.api.fromHome.routes.map(({ method, path }) => `${method} ${path}`);
  expect(
    served.filter((key) =>
      /\/local\/|\/api\/(pair|me|devices|invitations|passkey|lock|push|machines)\b/.test(key),
    ),
  ).toEqual([]);
});

test("each id that a machine sends is marked as its own, unless it means nothing to another route", () => {
  const schemas = [
    ...Object.values(TABLE).flatMap((route) => (isServedToHome(route) && route.reply) || []),
    ...MERGED.map((name) => LinkState.shape[name]),
  ];
  const unmarked = new Set<string>();
  for (const schema of schemas) {
    z.toJSONSchema(schema, {
      unrepresentable: "any",
      override({ zodSchema }) {
        for (const [name, field] of Object.entries(zodSchema.shape ?? {}))
          if (/^(session|item|loop|run)Id$/.test(name) && (field.unwrap?.() ?? field) !== OwnedId)
            unmarked.add(name);
      },
    });
  }
  expect([...unmarked]).toEqual([]);
  for (const name of MERGED) {
    const { element } = LinkState.shape[name];
    const variants = (one) => one.options?.flatMap(variants) ?? [one];
    for (const { shape } of variants(element)) expect(shape.id, name).toBe(OwnedId);
  }
});

test("a machine cannot take, remove or point at what is the home's or a third one's", async () => {
  const { home, own, far, phone } = await start();
  const third = await addScripted(home, "desktop");
  third.feed.send(put("sessions", session("theirs")), READY);
  await phone.session({ id: `${third.id}~theirs`, machine: "desktop" });
  const page = await openSocket(phone, "/api/link");

  far.feed.send(
    READY,
    put("sessions", session("own", { machine: null })),
    put("sessions", session(`${third.id}~theirs`, { machine: "desktop" })),
    { type: "remove", collection: "sessions", id: `${third.id}~theirs` },
    put("inbox", item("card", { sessionId: "own", extra: "<script>" })),
  );
  const card = await phone.item();
  expect(card).toEqual(item(`${far.id}~card`, { sessionId: `${far.id}~own`, machine: "laptop" }));
  expect(await phone.sessions()).toMatchObject([
    own,
    { id: `${far.id}~own`, machine: "laptop" },
    { id: `${third.id}~theirs`, machine: "desktop" },
  ]);
  await until(() => page.messages.length === 5);
  for (const { id, value } of page.messages.slice(1)) expect(id ?? value.id).toMatch(`${far.id}~`);

  far.emit("down");
  far.emit("removed");
  expect([await phone.inbox(), (await phone.sessions()).length]).toEqual([[], 2]);
});

const many = (count: number, fields = {}) =>
  Array.from({ length: count }, (_, at) => put("sessions", session(`s${at}`, fields)));

test.each([
  ["a collection of the home's", [put("workspaces", { id: "w" })], "not state"],
  ["a field of the wrong type", [put("sessions", session("s", { title: 1 }))], '"sessions" is malformed'],
  ["an id that is a path", [put("sessions", session("x/../own"))], '"sessions" is malformed'],
  ["news that nobody listens for", [{ type: "news", name: "x", value: 1 }], "malformed news"],
  ["too large an entry", many(1, { title: "x".repeat(MAX_FAR_MEMBER_BYTES) }), "too large"],
  ["too large a state", many(5, { title: "x".repeat(MAX_FAR_MEMBER_BYTES - 1000) }), "is over"],
  ["too many entries", many(MAX_FAR_MEMBERS), "is over"],
])("a machine that sends %s is set aside, and says why", async (_, messages, why) => {
  const { far, fault, phone } = await start();
  far.feed.send(put("inbox", item("card")), READY, ...messages);
  expect(await fault()).toMatchObject({ code: "machine_bad_reply", message: expect.stringContaining(why) });
  const card = await phone.item();
  expect(card.stale).toBe(true);
  expect(await codeOf(phone.answer(card, { decision: "allow" }))).toBe("machine_bad_reply");
  expect((await phone.sessions())[0].id).toBe("own");
});

test("a flood of changes is read at the stated rate, and none is lost", async () => {
  const { home, far } = await start();
  const count = 3 * MAX_FAR_CHANGES_PER_SECOND;
  const startedAt = performance.now();
  far.feed.send(
    READY,
    ...Array.from({ length: count }, (_, at) => put("sessions", session("s", { title: `${at}` }))),
  );
  await until(() => home.others.list("sessions")[0]?.title === `${count - 1}`);
  expect(performance.now() - startedAt).toBeGreaterThan(1000);
});

test("after a cut the home asks how its items ended, and keeps the old state until the new is whole", async () => {
  const { home, far, phone } = await start(3_600_000);
  const outcome = (delivery: string) => ({
    status: "answered",
    outcome: { answer: { decision: "allow" }, deviceId: "d1", deviceName: "Phone", delivery },
  });
  far.feed.send(
    put("sessions", session("s", { since: 3_600_500 })),
    put("inbox", item("waits")),
    READY,
    put("inbox", item("sent", outcome("sending"))),
    { type: "remove", collection: "inbox", id: "sent" },
    put("sessions", session("gone")),
  );
  await phone.session({ id: `${far.id}~gone` });
  await phone.session({ id: `${far.id}~s`, since: 500 });
  far.emit("down");
  const changes = [];
  home.others.on("put", (_, { id, outcome, stale }) =>
    changes.push([id.split("~")[1], outcome?.delivery ?? stale]),
  );
  home.others.on("dropped", (_, id) => changes.push([id.split("~")[1], "dropped"]));
  far.emit("up");
  const feed = await far.accept("/feed");
  expect(JSON.parse(await until(() => feed.heard[0]))).toEqual({ items: ["waits", "sent"] });
  feed.send(put("inbox", item("sent", outcome("taken"))), put("sessions", session("s")), READY);
  await until(() => home.others.isReady(far.id));
  expect(changes).toEqual([
    ["s", undefined],
    ["gone", "dropped"],
    ["sent", "taken"],
    ["waits", "dropped"],
    ["sent", "dropped"],
  ]);
});

test("a machine gets no cookie, and none of its headers, pages or redirects reach the browser", async () => {
  const { far, phone } = await start();
  const names = `/api/sessions/${far.id}~s/names`;
  let heard: object;
  far.script.reply = (request, response) => {
    heard = { url: request.url, headers: Object.keys(request.headers).sort() };
    const headers = { "content-type": "text/html", "set-cookie": "pocketdeck=x", refresh: "0; url=/x" };
    response.writeHead(200, headers).end("<script></script>");
  };
  const { headers } = await phone.request("GET", names, undefined, { cookie: "pocketdeck=secret" });
  expect(heard).toEqual({
    url: "/api/sessions/s/names",
    headers: ["connection", "host", "pocketdeck-voucher"],
  });
  const shown = ["content-type", "content-disposition", "x-content-type-options", "set-cookie", "refresh"];
  expect(shown.map((name) => headers.get(name))).toEqual([
    "application/octet-stream",
    "attachment",
    "nosniff",
    null,
    null,
  ]);

  far.script.reply = (_, response) => response.writeHead(302, { location: "/api/sessions" }).end();
  expect(await codeOf(phone.get(names))).toBe("machine_bad_reply");
  expect(await codeOf(phone.get(`/api/sessions/${far.id}~../names`))).toBe("not_found");
  expect(await codeOf(phone.get("/api/sessions?machine=nowhere"))).toBe("no_such_machine");
  expect(await codeOf(phone.post("/api/lock?machine=laptop"))).toBe("bad_request");
});

test.each([
  [200, { item: { id: "card" } }, "machine_bad_reply"],
  [200, { item: item("card", { title: "x".repeat(MAX_FAR_JSON_BYTES) }) }, "machine_bad_reply"],
  [401, { error: { code: "unpaired", message: "" } }, "machine_bad_reply"],
  [403, { error: { code: "passkey_needed", message: "" } }, "machine_bad_reply"],
  [500, { error: { code: "constructor", message: "" } }, "machine_bad_reply"],
  [423, { error: { code: "locked", message: "" } }, "machine_locked"],
  [401, { error: { code: "item_gone", message: "Gone." } }, "item_gone"],
])(
  "a machine's reply (%#) is held to the route's schema, and cannot unpair or lock the app",
  async (status, body, code) => {
    const { far, phone } = await start();
    far.script.reply = (_, response) => response.writeHead(status).end(JSON.stringify(body));
    const reply = await phone.answer({ id: `${far.id}~card` }, { decision: "allow" });
    expect([reply.body.error.code, reply.status === 401]).toEqual([code, false]);
  },
);

test("only a write that is cut off is said to have perhaps taken effect", async () => {
  const { far, phone } = await start();
  far.script.reply = (request) => request.socket.destroy();
  const read = await phone.get(`/api/sessions/${far.id}~s/names`);
  const write = await phone.answer({ id: `${far.id}~card` }, { decision: "allow" });
  expect([read.body.error, write.body.error]).toEqual([
    { code: "machine_dropped", message: "The link to laptop dropped before it replied." },
    { code: "machine_dropped", message: expect.stringContaining("once or not at all") },
  ]);
});

test("while a machine is away, only a write is said not to have been sent", async () => {
  const { far, phone } = await start();
  far.emit("down");
  const read = await phone.get(`/api/sessions/${far.id}~s/names`);
  const write = await phone.answer({ id: `${far.id}~card` }, { decision: "allow" });
  expect([read.body.error, write.body.error]).toEqual([
    { code: "machine_down", message: "laptop is asleep or cut off. It comes back by itself." },
    { code: "machine_down", message: expect.stringContaining("nothing was sent") },
  ]);
});

test("a machine's terminal cannot sign the app out, or send it what is not a terminal's message", async () => {
  const { far, phone } = await start();
  const path = `/api/sessions/${far.id}~s/terminal?terminal=t&seat=desk`;
  const first = await openSocket(phone, path);
  first.socket.send("typed at once");
  const { socket, heard } = await far.accept("/terminal");
  await until(() => heard[0] === "typed at once");
  socket.close(CLOSE_CODES.revoked);
  expect(await first.closed).toBe(1013);

  const second = await openSocket(phone, path);
  (await far.accept("/terminal")).send(
    { type: "pong" },
    { type: "size", columns: 1e9, rows: 1e9, fitted: true },
  );
  expect([await second.closed, second.messages]).toEqual([1013, [{ type: "pong" }]]);
});

test("a machine's glance hears only of its own sessions, and draws only those", async () => {
  const { home, far } = await start();
  far.feed.send(READY);
  await until(() => home.others.isReady(far.id));
  const screens = new FarScreens(home.others, home.device, () => {});
  screens.watch(["own", "222222222222~theirs", `${far.id}~s`]);
  const { socket, heard } = await far.accept("/api/glance");
  expect(JSON.parse(await until(() => heard[0])).sessionIds).toEqual(["s"]);
  const change = (sessionId: string) => ({ sessionId, columns: 2, rows: 1, lines: { 0: "hi" } });
  socket.send(deflateRawSync(JSON.stringify(["own", "222222222222~theirs", "s"].map(change))));
  await until(() => screens.pictures.size);
  expect([...screens.pictures.keys()]).toEqual([`${far.id}~s`]);
  socket.send(deflateRawSync(`[${" ".repeat(20_000_000)}]`));
  await once(socket, "close");
});

test("a socket is closed when its machine goes on sending and does not read what it is sent", async () => {
  const { home, far } = await start();
  const own = home.others.get(far.id).reach().socket("/api/glance", home.device, 100);
  await once(own, "open");
  const { socket, send } = await far.accept("/api/glance");
  socket.pause();
  // Far more than the kernel's buffers take.
  own.send(Buffer.alloc(64 * 2 ** 20));
  send("more");
  await once(own, "message");
  expect(own.readyState).not.toBe(own.OPEN);
  socket.terminate();
});

test("a machine refuses a write that is too old when it arrives", async () => {
  const [home, far] = [await startTransport(), await startTransport()];
  const answered = [];
  home.api.handle(ANSWER, () => ({}));
  far.api.handle(ANSWER, ({ params, device }) => {
    answered.push(device.name);
    return { item: item(params.id) };
  });
  const machine = home.add("laptop", await far.serveHome());
  const phone = await home.phone();
  const answer = () => codeOf(phone.answer({ id: `${machine.id}~card` }, { decision: "allow" }));
  expect(await answer()).toBe("ok");
  // To the machine, it is as if the call had been on its way for that long.
  machine.aheadMs = -FAR_WRITE_FRESH_MS - 100;
  expect([await answer(), answered]).toEqual(["machine_late", ["Phone"]]);
});
