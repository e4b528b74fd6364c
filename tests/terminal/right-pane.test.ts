import { expect, test } from "vitest";
import { ATTACH_AGAIN } from "../../shared/terminal/frames.ts";
import { MAX_INPUT_FRAME_BYTES } from "../../shared/terminal/limits.ts";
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

test("a desk's terminal takes the active pane only with the keyboard, and never types in another session", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const [pane, elsewhere] = [await launchRecorder(), await launchRecorder()];
  await sandbox.tmux("split-window", "-t", pane.id, "cat");
  const page = await attach(device, pane.sessionId, DESK);
  page.request({ type: "select", windowOnly: true });
  page.type("beside");
  await page.sees("beside");
  expect(await pane.format("#{pane_active}")).toBe("0");

  const client = await sandbox.tmux("list-clients", "-F", "#{client_tty}");
  await sandbox.tmux("switch-client", "-c", client, "-t", elsewhere.id);
  page.request({ type: "select" });
  page.type("astray");
  expect((await page.closed).code).toBe(ATTACH_AGAIN);
  expect(elsewhere.received()).toBe("");
});

test("a desk's terminal comes back to the window that it was on, while that is there", async () => {
  const { device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const connect = () => attach(device, pane.sessionId, { ...DESK, terminal: "one" });
  const first = await connect();
  first.type("\x02c");
  await first.sees("1:");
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
