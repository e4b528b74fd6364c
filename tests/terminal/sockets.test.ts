import { once } from "node:events";
import { inflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { PLAIN, RecentOutput } from "../../shared/terminal/frames.ts";
import {
  CREDIT_WINDOW,
  MAX_COLUMNS,
  MAX_INPUT_FRAME_BYTES,
  MAX_TERMINALS_PER_DEVICE,
  MAX_WATCHED_SCREENS,
} from "../../shared/terminal/limits.ts";
import type { Client } from "../support/server.ts";
import { speakFrames, terminalSocket } from "../support/terminal-client.ts";
import { sleep, until } from "../support/wait.ts";
import { attach, clientsOf, ESC, startTerminals } from "./support.ts";

const DESK = { columns: 120, rows: 41 };

async function glanceAt(client: Client, sessionIds: string[]) {
  const changes = [];
  const link = speakFrames(client.socket("/api/glance"), (output) =>
    changes.push(...JSON.parse(String(output))),
  );
  await link.opened();
  link.request({ type: "watch", sessionIds });
  return { ...link, changes };
}

test("a client that inflates with zlib gets tmux's own bytes", async () => {
  const { device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const recent = new RecentOutput();
  const socket = device.socket(`/api/sessions/${pane.sessionId}/terminal?terminal=one&seat=desk`);
  socket.on("message", (frame: Buffer) =>
    recent.add(frame[0] === PLAIN ? frame.subarray(1) : inflateRawSync(frame, { dictionary: recent.bytes })),
  );
  const output = () => Buffer.from(recent.bytes).toString();
  await expect.poll(output).toContain("ready");
  expect(output()).toContain(`${ESC}[`);
  expect(output()).not.toContain("\ufffd");
});

test("nothing from a view or approve device reaches the pane, and a revoked terminal closes", async () => {
  const { sandbox, server, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  for (const role of ["view", "approve"] as const) {
    const watcher = await server.pair(role);
    const [error] = await once(terminalSocket(watcher, pane.sessionId), "error");
    expect(error.message).toContain("403");
    for (const frame of [
      Buffer.from("x"),
      Buffer.from(`${ESC}[<0;1;1M`),
      '{"type":"size","columns":9,"rows":9}',
    ]) {
      const glance = await glanceAt(watcher, [pane.sessionId]);
      await until(() => glance.changes.length);
      glance.socket.send(frame);
      expect(await glance.closed).toMatchObject({ code: 1008, reason: expect.stringContaining("socket") });
    }
    expect((await watcher.post("/api/uploads?name=a", "a")).status).toBe(403);
    expect((await watcher.get(`/api/sessions/${pane.sessionId}/scrollback`)).status).toBe(403);
  }
  expect([await clientsOf(sandbox), await pane.size()]).toEqual([[], "120x40"]);

  const page = await attach(device, pane.sessionId, DESK);
  page.type("mine");
  await pane.gets("mine");
  // It reads nothing more, so it never agrees to close.
  page.socket.pause();
  await sandbox.pocketdeck("devices", "revoke", device.id);
  page.type("late");
  await expect.poll(() => clientsOf(sandbox)).toEqual([]);
  expect(pane.received()).toBe("");
});

test("a bad frame closes its own socket with a reason, and a device has only so many terminals", async () => {
  const { device, server, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const bystander = await attach(device, pane.sessionId, { ...DESK, terminal: "first" });
  const frames = [
    [1009, Buffer.alloc(MAX_INPUT_FRAME_BYTES + 1, "x")],
    [1008, "{"],
    [1008, JSON.stringify({ type: "size", columns: MAX_COLUMNS + 1, rows: 10 })],
    [1008, JSON.stringify({ type: "credit", amount: 1e9 })],
  ] as const;
  for (const [code, frame] of frames) {
    const page = await attach(device, pane.sessionId, DESK);
    page.socket.send(frame);
    expect(await page.closed).toEqual({ code, reason: expect.stringMatching(/\.$/) });
  }
  bystander.type("y".repeat(MAX_INPUT_FRAME_BYTES));
  await pane.gets("y".repeat(MAX_INPUT_FRAME_BYTES));
  expect((await (await glanceAt(device, Array(MAX_WATCHED_SCREENS + 1).fill("x"))).closed).code).toBe(1008);
  expect((await (await attach(device, "unknown")).closed).reason).toContain("no terminal");

  for (let count = 1; count < MAX_TERMINALS_PER_DEVICE; count++) {
    expect((await attach(device, pane.sessionId, DESK)).bytes()).toBeGreaterThan(0);
  }
  expect((await (await attach(device, pane.sessionId, DESK)).closed).reason).toContain("too many terminals");
  await (await attach(await server.pair(), pane.sessionId, DESK)).sees("ready");
  await (await attach(device, pane.sessionId, { ...DESK, terminal: "first" })).sees("ready");
  expect((await bystander.closed).reason).toContain("connected again");
});

test("a stalled viewer slows nobody, and catches up to the current screen", async () => {
  const { device, launch } = await startTerminals();
  const pane = await launch("sh");
  const [stalled, lively] = [
    await attach(device, pane.sessionId, { seat: "viewer" }),
    await attach(device, pane.sessionId, DESK),
  ];
  stalled.stall();
  lively.type("head -c 6000000 /dev/urandom | base64; echo 한글 do''ne\r");
  await lively.sees("한글 done");
  expect(stalled.bytes()).toBeLessThan(8 * CREDIT_WINDOW);
  expect(stalled.screen()).not.toContain("한글 done");
  stalled.stall(false);
  const trimmed = (screen: string) => screen.replace(/ +$/gm, "");
  await expect.poll(async () => trimmed(stalled.screen()) === trimmed(await pane.screen())).toBe(true);
  expect(stalled.bytes()).toBeLessThan(500_000);
});

test("the glance sends only the rows that change, of the panes that are watched", async () => {
  const { device, launchRecorder } = await startTerminals();
  const [first, second] = [await launchRecorder(), await launchRecorder()];
  const glance = await glanceAt(device, [first.sessionId, second.sessionId, "unknown"]);
  await expect
    .poll(() => glance.changes)
    .toMatchObject([{ lines: { 0: "ready" }, columns: 120 }, { rows: 40 }]);
  glance.changes.length = 0;
  glance.request({ type: "watch", sessionIds: [first.sessionId] });
  glance.request({ type: "ping" });
  await until(() => glance.news.length);
  second.print("unwatched");
  first.print(`${ESC}[31mred${ESC}[m`);
  await expect.poll(() => glance.changes).toHaveLength(1);
  expect(glance.changes[0].sessionId).toBe(first.sessionId);
  expect(glance.changes[0].lines).toEqual({ 1: expect.stringContaining(`${ESC}[31mred`) });
});

test("keys that wait for tmux, and output that waits to be sent, keep their own bytes", async () => {
  const { device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const page = await attach(device, pane.sessionId, DESK);
  const letters = "abcdefghijklmnopqrstuvwxyz";
  for (const letter of letters) {
    page.request({ type: "select", ticket: 0 });
    await sleep(1);
    page.type(letter);
    await sleep(1);
  }
  await pane.gets(letters);
  await sleep(100);
  for (const letter of letters) {
    pane.print(letter);
    await sleep(2);
  }
  await page.sees(letters);
});
