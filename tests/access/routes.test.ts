import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SignJWT, UnsecuredJWT } from "jose";
import { expect, test } from "vitest";
import { actionOf } from "../../server/access/audit/wording.ts";
import { isAudited } from "../../shared/access/audited.ts";
import { ROLES, roleAllows } from "../../shared/platform/roles.ts";
import { startDeck } from "../support/deck.ts";
import { createPasskey } from "./authenticator.ts";
import { callRoute, TABLE } from "./raw-request.ts";

const FILES_AND_GUARDS = ["ALL /*", "GET /*", "GET /assets/*"];
// It takes no device, only a key that the doctor has just made.
const ECHO = "GET /api/doctor/echo";
const REFUSALS = [
  "unpaired",
  "role_too_low",
  "passkey_needed",
  "foreign_origin",
  "foreign_host",
  "locked",
  "not_found",
];

async function start() {
  const deck = await startDeck();
  const socketPath = join(deck.sandbox.dataDir, "pocketdeck.sock");
  const listed = await deck.sandbox.run("curl", [
    "-s",
    "--unix-socket",
    socketPath,
    "http://localhost/local/routes",
  ]);
  const mounted = JSON.parse(listed.stdout);
  const remote: string[] = mounted.remote.filter((key) => !FILES_AND_GUARDS.includes(key));

  /** Knocks at each route. `expected` gives the refusal that is due, or nothing where it must get in. */
  async function walk(
    who: string,
    headers: object,
    expected: (route) => string | false,
    keys = remote,
    listener: object = { port: deck.server.port },
  ) {
    const [got, due] = [{}, {}];
    for (const key of keys) {
      const { status, code = "" } = await callRoute(listener, key, headers);
      const refusal = expected(TABLE[key]);
      // A refused upgrade has a status and no body.
      const bySocket =
        TABLE[key].socket && !code && { 401: "unpaired", 403: refusal || "forbidden", 423: "locked" }[status];
      const turnedAway = REFUSALS.includes(code) ? code : bySocket;
      got[key] =
        turnedAway ||
        (status === 500 ? "crashed" : key.startsWith("GET") || status === 413 ? "let in" : status);
      due[key] = refusal || (key === ECHO ? "unpaired" : "let in");
    }
    expect(got, who).toEqual(due);
  }
  return { ...deck, remote, local: mounted.local as string[], socketPath, walk };
}

test("the routers hold exactly the table's routes, each on its own listener", async () => {
  const { remote, local, walk, phone, socketPath } = await start();
  const keys = Object.keys(TABLE);
  expect(remote.toSorted()).toEqual(keys.filter((key) => TABLE[key].access !== "local").sort());
  expect(local.toSorted()).toEqual(keys.filter((key) => TABLE[key].access === "local").sort());
  await walk("local routes over TCP", { cookie: phone.cookie }, () => "not_found", local);
  const plain = remote.filter((key) => !TABLE[key].socket);
  await walk("remote routes over the socket", { cookie: phone.cookie }, () => "not_found", plain, {
    socketPath,
  });
});

test("only these routes are open, and only these change anything without the full role and its passkey", () => {
  const where = (holds) =>
    Object.keys(TABLE)
      .filter((key) => holds(TABLE[key], key))
      .sort();
  expect(where(({ access }) => access === "open")).toEqual([ECHO, "GET /api/health", "POST /api/pair"]);
  expect(where(({ whileLocked }) => whileLocked)).toEqual(["GET /api/health"]);
  const unguarded = ({ access, passkey }) => access === "view" || access === "approve" || passkey === false;
  expect(
    where((route, key) => unguarded(route) && (route.socket || !key.startsWith("GET"))),
  ).toMatchInlineSnapshot(`
    [
      "DELETE /api/groups/:id",
      "DELETE /api/me",
      "DELETE /api/push/subscription",
      "DELETE /api/sessions/:id/place",
      "DELETE /api/workspaces/:id",
      "GET /api/glance",
      "GET /api/link",
      "PATCH /api/groups/:id",
      "PATCH /api/push/preferences",
      "PATCH /api/workspaces/:id",
      "POST /api/inbox/:id/answer",
      "POST /api/passkey",
      "POST /api/passkey/challenge",
      "POST /api/passkey/proof",
      "POST /api/push/subscription",
      "POST /api/push/test",
      "POST /api/repos/refresh",
      "POST /api/workspaces",
      "POST /api/workspaces/:id/groups",
      "PUT /api/sessions/:id/place",
    ]
  `);
});

test("only these writes and sockets are left out of the audit log, and all others have words there", () => {
  const acts = Object.keys(TABLE).filter((key) => TABLE[key].socket || !key.startsWith("GET"));
  expect(acts.filter((key) => !isAudited(key, TABLE[key])).sort()).toMatchInlineSnapshot(`
    [
      "DELETE /api/groups/:id",
      "DELETE /api/sessions/:id/place",
      "DELETE /api/workspaces/:id",
      "GET /api/doctor/echo",
      "GET /api/glance",
      "GET /api/link",
      "PATCH /api/groups/:id",
      "PATCH /api/push/preferences",
      "PATCH /api/workspaces/:id",
      "POST /api/doctor",
      "POST /api/passkey/challenge",
      "POST /api/push/test",
      "POST /api/repos/refresh",
      "POST /api/rules/trial",
      "POST /api/workspaces",
      "POST /api/workspaces/:id/groups",
      "POST /local/doctor",
      "POST /local/doctor/folders",
      "POST /local/doctor/push",
      "POST /local/hook",
      "POST /local/loop-calls",
      "POST /local/machines/tickets",
      "POST /local/status-line",
      "PUT /api/sessions/:id/place",
    ]
  `);
  expect(acts.filter((key) => isAudited(key, TABLE[key]) && actionOf(key) === key)).toEqual([]);
});

test("no route takes a missing, revoked, expired or forged token", async () => {
  const { sandbox, server, phone, walk } = await start();
  const revoked = await server.pair();
  await sandbox.pocketdeck("devices", "revoke", revoked.id);
  const key = readFileSync(join(sandbox.dataDir, "signing.key"), "utf8").trim();
  const signed = (secret: string, exp?: number) =>
    new SignJWT({ sub: phone.id, exp }).setProtectedHeader({ alg: "HS256" }).sign(Buffer.from(secret));
  const now = Math.floor(Date.now() / 1000);
  const viewer = (await server.pair("view")).cookie.split(".");
  const tokens = {
    expired: await signed(key, now - 1),
    "never expiring": await signed(key),
    "signed with another key": await signed("k".repeat(64), now + 999),
    unsigned: new UnsecuredJWT({ sub: phone.id, exp: now + 999 }).encode(),
    "with another's claims": [viewer[0].split("=")[1], phone.cookie.split(".")[1], viewer[2]].join("."),
  };
  const strangers = {
    "no token": {},
    "forwarding headers": { "x-forwarded-for": "127.0.0.1", "cf-connecting-ip": "127.0.0.1" },
    revoked: { cookie: revoked.cookie },
    ...Object.fromEntries(
      Object.entries(tokens).map(([name, token]) => [name, { cookie: `pocketdeck=${token}` }]),
    ),
  };
  for (const [who, headers] of Object.entries(strangers))
    await walk(who, headers, ({ access }) => access !== "open" && "unpaired");
  await walk(
    "the same forgery, with the real key",
    { cookie: `pocketdeck=${await signed(key, now + 999)}` },
    () => false,
  );
});

test("each role reaches its own routes and no others, and `full` needs its passkey once it has one", async () => {
  const { server, phone, walk } = await start();
  for (const role of ROLES) {
    const { cookie } = await server.pair(role);
    await walk(
      role,
      { cookie },
      ({ access }) => access !== "open" && !roleAllows(role, access) && "role_too_low",
    );
  }
  const proven = await createPasskey(server).enrol(phone);
  await walk(
    "unproven",
    { cookie: phone.cookie },
    ({ access, passkey }) => access === "full" && passkey !== false && "passkey_needed",
  );
  await walk("proven", { cookie: proven.cookie }, () => false);
});

test("a good token is of no use from a foreign Origin, at a foreign Host or under a lock", async () => {
  const { sandbox, server, phone, walk } = await start();
  const { cookie } = phone;
  for (const origin of [
    "https://evil.example",
    "null",
    `http://evil.localhost:${server.port}`,
    "http://localhost:1",
  ]) {
    await walk(origin, { cookie, origin }, () => "foreign_origin");
  }
  for (const host of ["evil.example", `127.0.0.1.evil.example:${server.port}`])
    await walk(host, { cookie, host }, () => "foreign_host");
  await sandbox.pocketdeck("lock");
  await walk("locked", { cookie }, ({ whileLocked }) => !whileLocked && "locked");
});
