import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { SignJWT } from "jose";
import { expect, test } from "vitest";
import { PairingCodes } from "../../../server/access/devices/codes.ts";
import {
  CODE_LIFETIME_MS,
  MAX_WRONG_CODES,
  MAX_WRONG_CODES_PER_ADDRESS,
} from "../../../shared/access/devices/limits.ts";
import { CLOSE_CODES } from "../../../shared/platform/close-codes.ts";
import { testSandbox } from "../../support/deck.ts";
import { clientFor, startServer } from "../../support/server.ts";

test("a code works once, however it is typed, and leaves no secret in a URL or a log", async () => {
  const sandbox = await testSandbox();
  const server = await startServer(sandbox, ["--public-url", "https://deck.example.com/"]);
  const stranger = clientFor(server.url);
  const { code, url } = await server.invite("approve");
  expect(url).toBe(`https://deck.example.com/pair#${code}`);

  const typed = { code: ` ${[...code.toLowerCase()].join(" ")} `, name: " 내 아이폰 " };
  const paired = await stranger.request("POST", "/api/pair", typed, { origin: "https://deck.example.com" });
  expect(paired.body.device).toMatchObject({ role: "approve", name: "내 아이폰" });
  const [cookie = ""] = paired.headers.getSetCookie();
  expect(cookie).toMatch(/Max-Age=\d+; Path=\/; HttpOnly; Secure; SameSite=Lax/);
  expect((await stranger.post("/api/pair", typed)).body.error.code).toBe("wrong_code");

  const token = /=([^;]+)/.exec(cookie)?.[1] as string;
  const written = server.output() + readFileSync(join(sandbox.dataDir, "logs/server.log"), "utf8");
  for (const secret of [token, code]) expect(written).not.toContain(secret);
  const modeOf = (name: string) => statSync(join(sandbox.dataDir, name)).mode & 0o777;
  expect([".", "signing.key", "vapid.key", "pocketdeck.sock"].map(modeOf)).toEqual([
    0o700, 0o600, 0o600, 0o600,
  ]);
});

test("a code lives ten minutes", () => {
  const codes = new PairingCodes();
  const [early, late] = [codes.issue("view", 0), codes.issue("view", 0)];
  expect(codes.redeem(early.code, "", CODE_LIFETIME_MS - 1)).toBe("view");
  expect(() => codes.redeem(late.code, "", CODE_LIFETIME_MS)).toThrow(/expired/);
});

test("guessing is cut off, under any claimed address, and locks no paired device out", async () => {
  const server = await startServer(await testSandbox());
  const phone = await server.pair();
  const guess = async (address: string) =>
    (
      await clientFor(server.url).request(
        "POST",
        "/api/pair",
        { code: "0000-0000" },
        { "x-forwarded-for": address },
      )
    ).status;
  for (let n = 0; n < MAX_WRONG_CODES_PER_ADDRESS; n++) expect(await guess("one")).toBe(401);
  expect(await guess("one")).toBe(429);
  for (let n = MAX_WRONG_CODES_PER_ADDRESS; n < MAX_WRONG_CODES; n++)
    expect(await guess(`other ${n}`)).toBe(401);
  expect(await guess("yet another")).toBe(429);
  expect((await phone.get("/api/sessions")).status).toBe(200);
  expect((await (await server.pair()).get("/api/sessions")).status).toBe(200);
});

test("a token is renewed in use, and revoking ends it and its sockets", async () => {
  const sandbox = await testSandbox();
  const server = await startServer(sandbox);
  const phone = await server.pair();
  const key = new TextEncoder().encode(readFileSync(join(sandbox.dataDir, "signing.key"), "utf8").trim());
  const aged = new SignJWT()
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(phone.id)
    .setIssuedAt("-2d")
    .setExpirationTime("1d");
  const renewed = await clientFor(server.url, `pocketdeck=${await aged.sign(key)}`).get("/api/me");
  expect(renewed.headers.getSetCookie()).toHaveLength(1);

  await sandbox.pocketdeck("devices", "rename", phone.id, "Old phone");
  expect(JSON.parse((await sandbox.pocketdeck("devices", "--json")).stdout).devices).toMatchObject([
    { name: "Old phone" },
  ]);
  const socket = phone.socket("/api/link");
  await once(socket, "message");
  const closed = once(socket, "close");
  const invitations = [(await phone.post("/api/invitations", { role: "full" })).body, await server.invite()];
  await sandbox.pocketdeck("devices", "revoke", phone.id);
  expect((await closed)[0]).toBe(CLOSE_CODES.revoked);
  const [byRevoked, byDesk] = await Promise.all(
    invitations.map(({ code }) => clientFor(server.url).post("/api/pair", { code, name: "New" })),
  );
  expect([byRevoked.body.error?.code, byDesk.status]).toEqual(["wrong_code", 200]);
  expect((await phone.get("/api/me")).status).toBe(401);
  expect(await sandbox.pocketdeck("devices", "revoke", phone.id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no such device"),
  });
});
