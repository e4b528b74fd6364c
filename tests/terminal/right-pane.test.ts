import { once } from "node:events";
import { expect, test } from "vitest";
import { UNSEEN_MS } from "../../server/terminal/pane-focus.ts";
import { ATTACH_AGAIN } from "../../shared/terminal/frames.ts";
import { MAX_INPUT_FRAME_BYTES } from "../../shared/terminal/limits.ts";
import { speakFrames, terminalSocket } from "../support/terminal-client.ts";
import { sleep, until } from "../support/wait.ts";
import { attach, sitDown, startTerminals } from "./support.ts";

const DESK = { columns: 100, rows: 30 };
const VIEWER = { seat: "viewer" };

test("a phone's keys keep to their pane when the desk splits the window, or zooms another", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  await sitDown(sandbox, ["-t", pane.id]);
  const before = await attach(device, pane.sessionId, VIEWER);
  const other = await sandbox.tmux("split-window", "-P", "-F", "#{pane_id}", "-t", pane.id);
  expect((await before.closed).code).toBe(ATTACH_AGAIN);

  await sandbox.tmux("resize-pane", "-Z", "-t", other);
  const after = await attach(device, pane.sessionId, VIEWER);
  after.type("mine");
  await pane.gets("mine");
  expect(await sandbox.tmux("display", "-p", "-t", other, "#{pane_active} #{window_zoomed_flag}")).toBe(
    "1 1",
  );
});

test("a desktop terminal takes the active pane only with the keyboard, and never types in another session", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const [pane, elsewhere] = [await launchRecorder(), await launchRecorder()];
  await sandbox.tmux("split-window", "-t", pane.id, "cat");
  const page = await attach(device, pane.sessionId, DESK);
  page.request({ type: "select", windowOnly: true, ticket: 0 });
  page.type("beside");
  await page.sees("beside");
  expect(await pane.format("#{pane_active}")).toBe("0");

  const client = await sandbox.tmux("list-clients", "-F", "#{client_tty}");
  await sandbox.tmux("switch-client", "-c", client, "-t", elsewhere.id);
  page.request({ type: "select", ticket: 0 });
  page.type("astray");
  expect((await page.closed).code).toBe(ATTACH_AGAIN);
  expect(elsewhere.received()).toBe("");
});

/** Two sessions side by side in one window, and a desktop terminal for each. */
async function startNeighbours() {
  const { sandbox, device, launchRecorder } = await startTerminals({ tmuxConf: "set -g mouse on" });
  const [left, right] = [await launchRecorder(), await launchRecorder()];
  await sandbox.tmux("join-pane", "-h", "-s", right.id, "-t", left.id);
  // With no size, an attachment asks tmux where the pane is now.
  const atLeft = await attach(device, left.sessionId);
  const atRight = await attach(device, right.sessionId);
  async function turnRight(ticket: number) {
    atRight.request({ type: "select", ticket });
    await expect.poll(() => atRight.news).toContainEqual({ type: "selected", ticket });
  }
  return { sandbox, device, left, right, atLeft, atRight, turnRight };
}

test("keys keep to their own pane of a window, in whatever order two terminals are heard", async () => {
  const { left, right, atLeft, atRight } = await startNeighbours();
  for (let round = 0; round < 10; round++) {
    for (const page of round % 2 ? [atLeft, atRight] : [atRight, atLeft]) {
      page.request({ type: "select", ticket: 0 });
      page.type(page === atLeft ? "L" : "R");
    }
    await Promise.all([left.gets("L"), right.gets("R")]);
    for (const key of "abc") {
      atRight.type(key);
      atLeft.type(key.toUpperCase());
    }
    await Promise.all([left.gets("ABC"), right.gets("abc")]);
  }
});

test("a long paste is not cut in two by a switch to the pane beside it", async () => {
  const { left, right, atLeft, atRight } = await startNeighbours();
  const frame = "L".repeat(MAX_INPUT_FRAME_BYTES);
  atLeft.request({ type: "select", ticket: 1 });
  await expect.poll(() => atLeft.news).toHaveLength(1);
  for (let count = 0; count < 4; count++) atLeft.type(frame);
  await until(left.received, { everyMs: 1 });
  atRight.request({ type: "select", ticket: 0 });
  atRight.type("R");
  await expect.poll(() => left.received().length + right.received().length).toBe(4 * frame.length + 1);
  expect(right.received().slice(0, 10)).toBe("R");
});

test("a terminal takes its pane back neither for a passing report nor from another window", async () => {
  const { left, right, atLeft, turnRight } = await startNeighbours();
  await turnRight(1);
  atLeft.type("\x1b[O");
  atLeft.type("\x1b[<35;2;2M");
  atLeft.type("\x1b[<65;2;2M");
  atLeft.request({ type: "select", windowOnly: true, ticket: 1 });
  await expect.poll(() => atLeft.news).toEqual([{ type: "selected", ticket: 1 }]);
  expect(await right.format("#{pane_active}")).toBe("1");

  atLeft.type("\x02c");
  await atLeft.sees(" 1:");
  await turnRight(2);
  atLeft.type("echo else''where\r");
  await atLeft.sees("elsewhere");
  expect([left.received(), await right.format("#{pane_active}")]).toEqual(["", "1"]);
});

test("keys that come back from another window find their own pane, also when they arrive in a bunch", async () => {
  const { left, right, atLeft, turnRight } = await startNeighbours();
  atLeft.type("\x02c");
  await atLeft.sees(" 1:");
  await turnRight(1);
  for (const key of "\x02pmine") atLeft.type(key);
  await left.gets("mine");
  expect(right.received()).toBe("");
});

test("a click that uncovers a pane from behind a zoomed one does not reach its program", async () => {
  const { sandbox, left, right, atLeft, turnRight } = await startNeighbours();
  for (const pane of [left, right]) pane.print("\x1b[?1000h\x1b[?1006h");
  const reports = ["\x1b[<0;20;5M", "\x1b[<0;20;5m"];
  await turnRight(1);
  await sandbox.tmux("resize-pane", "-Z", "-t", right.id);
  for (const input of [...reports, "key"]) atLeft.type(input);
  await left.gets("key");

  await sleep(UNSEEN_MS);
  for (const input of reports) atLeft.type(input);
  await left.gets(reports.join(""));
  expect(right.received()).toBe("");
});

test("keys follow a terminal's own click, and not its neighbour's, also after a dropped link", async () => {
  const { device, left, right, atLeft, atRight, turnRight } = await startNeighbours();
  const click = (column: number) => `\x1b[<0;${column};2M\x1b[<0;${column};2m`;
  await turnRight(1);
  atLeft.type(click(2));
  await expect.poll(() => left.format("#{pane_active}")).toBe("1");
  atRight.type("a");
  await right.gets("a");

  // Any sooner, tmux would take it for a double click.
  await sleep(500);
  atLeft.type(click(Number(await right.format("#{pane_left}")) + 2));
  atLeft.type("b");
  await right.gets("b");

  await turnRight(2);
  atLeft.socket.terminate();
  (await attach(device, left.sessionId)).type("c");
  await left.gets("c");
});

test("a desktop terminal comes back to the window that it was on, while that is there", async () => {
  const { device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const connect = () => attach(device, pane.sessionId, { ...DESK, terminal: "one" });
  const first = await connect();
  first.type("\x02c");
  await first.sees(" 1:");
  first.type("echo sec''ond\r");
  await first.sees("second");
  const second = await connect();
  await second.sees("second");
  second.socket.terminate();
  const third = await connect();
  await third.sees("second");
  third.type("exit\r");
  await third.sees("ready");
  expect(pane.received()).toBe("");
});

test("a long paste is acknowledged as it arrives, so that its page does not give the link up", async () => {
  const { device, launchRecorder } = await startTerminals();
  const page = await attach(device, (await launchRecorder()).sessionId, DESK);
  page.type("a".repeat(MAX_INPUT_FRAME_BYTES));
  await expect.poll(() => page.news).toEqual([{ type: "receiving" }]);
});

test("input that trails a switch reaches its pane, and gives the window back", async () => {
  const { left, right, atLeft, turnRight } = await startNeighbours();
  const rightIsActive = () => expect.poll(() => right.format("#{pane_active}")).toBe("1");
  await turnRight(1);
  atLeft.type("in flight");
  await left.gets("in flight");
  expect(await left.format("#{pane_active}")).toBe("1");
  atLeft.request({ type: "leave" });
  await rightIsActive();

  atLeft.type("한");
  await left.gets("한");
  await rightIsActive();

  atLeft.request({ type: "select", ticket: 0 });
  await turnRight(2);
  atLeft.type("here again");
  await left.gets("here again");
  await sleep(300);
  expect(await left.format("#{pane_active}")).toBe("1");
  expect(right.received()).toBe("");
});

test("two desktop terminals' keys keep to their panes while one keeps giving the window back", async () => {
  const { left, right, atLeft, atRight, turnRight } = await startNeighbours();
  await turnRight(1);
  atLeft.request({ type: "leave" });
  const keys = "abcdefghijklmnopqrstuvwxyz".repeat(3);
  for (const [at, key] of [...keys].entries()) {
    atLeft.type(key.toUpperCase());
    await sleep(at % 17);
    atRight.type(key);
    await sleep(at % 11);
  }
  await Promise.all([left.gets(keys.toUpperCase()), right.gets(keys)]);
  await expect.poll(() => right.format("#{pane_active}")).toBe("1");
});

test("a choice that is heard after its terminal was left does not keep the window", async () => {
  const { device, left, right, atRight, turnRight } = await startNeighbours();
  await turnRight(1);
  // Also for a session that is in sight without the keyboard.
  atRight.request({ type: "leave" });
  const late = speakFrames(terminalSocket(device, left.sessionId, {}), () => {});
  await once(late.socket, "open");
  late.socket.send(JSON.stringify({ type: "select", ticket: 0 }));
  late.type("late");
  late.socket.send(JSON.stringify({ type: "leave" }));
  await left.gets("late");
  await expect.poll(() => right.format("#{pane_active}")).toBe("1");
});

test("a terminal that never took the active pane does not give it away", async () => {
  const { sandbox, device, left, atLeft, turnRight } = await startNeighbours();
  await turnRight(1);
  atLeft.type("mine");
  await left.gets("mine");
  const shell = await sandbox.tmux("split-window", "-P", "-F", "#{pane_id}", "-t", left.id, "cat");
  const onlooker = await attach(device, left.sessionId);
  onlooker.request({ type: "leave" });
  onlooker.request({ type: "select", windowOnly: true, ticket: 1 });
  await expect.poll(() => onlooker.news).toContainEqual({ type: "selected", ticket: 1 });
  await sleep(300);
  atLeft.type("for the shell");
  await expect.poll(() => sandbox.tmux("capture-pane", "-p", "-t", shell)).toContain("for the shell");
  expect(left.received()).toBe("");
});
