import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { startDeck } from "../support/deck.ts";
import { until } from "../support/wait.ts";
import { createPasskey } from "./authenticator.ts";
import { TABLE, wireFor } from "./raw-request.ts";
import { jsonSchemaOf, sampleOf, variantsOf } from "./samples.ts";
import { openSocket } from "./sockets.ts";

const TERMINAL = "GET /api/sessions/:id/terminal";
const SOCKETS = Object.keys(TABLE).filter((key) => TABLE[key].socket && TABLE[key].access !== "open");

/** Every message that any socket takes, and terminal input. */
const MESSAGES = [
  ...SOCKETS.flatMap((key) =>
    variantsOf(jsonSchemaOf(TABLE[key].socket)).map((one) => JSON.stringify(sampleOf(one))),
  ),
  Buffer.from("intruder\r"),
];

async function start() {
  const deck = await startDeck();
  const typed = deck.sandbox.write(join(deck.sandbox.project, "typed"), "");
  const command = ["sh", "-c", 'exec cat >>"$0"', typed];
  const { session } = (await deck.phone.post("/api/sessions", { cwd: deck.sandbox.project, command })).body;
  const pathOf = (key: string) => {
    const query = TABLE[key].query && sampleOf(jsonSchemaOf(TABLE[key].query));
    return wireFor(key, { params: { id: session.id }, query }).path;
  };
  const size = () =>
    deck.sandbox.tmux("display", "-p", "-t", session.pane, "#{window_width} #{window_height}");
  /** What the pane has been sent, up to a line that the owner types now. */
  async function received(owner = deck.phone) {
    const { socket } = await openSocket(owner, pathOf(TERMINAL));
    socket.send(Buffer.from("owner\r"));
    return until(() => readFileSync(typed, "utf8").includes("owner") && readFileSync(typed, "utf8"));
  }
  return { ...deck, pathOf, size, received };
}

test("no message on any socket lets a lower role, or a device without its proof, type or resize", async () => {
  const { server, phone, pathOf, size, received } = await start();
  const unproven = await server.pair();
  await createPasskey(server).enrol(unproven);
  const before = await size();
  for (const client of [await server.pair("view"), await server.pair("approve"), unproven]) {
    for (const key of SOCKETS) {
      if (TABLE[key].access === "full") await expect(openSocket(client, pathOf(key))).rejects.toThrow("403");
      else {
        for (const message of MESSAGES) {
          const { socket, messages, closed } = await openSocket(client, pathOf(key));
          const own =
            typeof message === "string" && TABLE[key].socket?.safeParse(JSON.parse(message)).success;
          socket.send(message);
          socket.send('{"type":"ping"}');
          // One of its own may be out of place, such as credit for no output.
          if (own)
            await until(
              () => socket.readyState === socket.CLOSED || messages.some(({ type }) => type === "pong"),
              { everyMs: 5 },
            );
          else expect(await closed, `${key} ${message}`).toBe(CLOSE_CODES.malformed);
          socket.terminate();
        }
      }
    }
  }
  expect(await size()).toBe(before);
  expect(await received()).toBe("owner\n");
  const attaches = (await phone.get("/api/audit")).body.entries.filter(({ route }) => route === TERMINAL);
  expect(attaches.map(({ outcome }) => outcome)).toEqual([
    "ok",
    "passkey_needed",
    "role_too_low",
    "role_too_low",
  ]);
});

test.each(["revoked", "locked"] as const)(
  "once a device is %s, its sockets take nothing more, even if it ignores their closing",
  async (how) => {
    const { sandbox, server, pathOf, received } = await start();
    const thief = await server.pair();
    const open = await Promise.all(SOCKETS.map((key) => openSocket(thief, pathOf(key))));
    for (const { socket } of open) socket.pause();
    await (how === "locked" ? sandbox.pocketdeck("lock") : sandbox.pocketdeck("devices", "revoke", thief.id));
    for (const { socket, closed } of open) {
      for (const message of MESSAGES.toReversed()) socket.send(message);
      socket.resume();
      expect([CLOSE_CODES[how], 1006]).toContain(await closed);
    }
    await sandbox.pocketdeck("unlock");
    expect(await received()).toBe("owner\n");
  },
);

test("a terminal ends when a passkey is added, and when its proof runs out", async () => {
  const { sandbox, server, phone, pathOf } = await start();
  sandbox.write(join(sandbox.dataDir, "config.json"), '{"passkeyMinutes": 0.1}');
  await server.stop();
  await server.start();
  const earlier = await openSocket(phone, pathOf(TERMINAL));
  const proven = await createPasskey(server).enrol(phone);
  const later = await openSocket(proven, pathOf(TERMINAL));
  expect(await Promise.all([earlier.closed, later.closed])).toEqual([
    CLOSE_CODES.proveAgain,
    CLOSE_CODES.proveAgain,
  ]);
  await expect(openSocket(proven, pathOf(TERMINAL))).rejects.toThrow("403");
});
