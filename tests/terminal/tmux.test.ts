import { expect, test } from "vitest";
import { listProcesses } from "../../server/platform/processes.ts";
import { surveyTmux } from "../../server/tmux/survey.ts";
import { paneAt } from "../support/claude.ts";
import { countDescriptors } from "../support/descriptors.ts";
import { until } from "../support/wait.ts";
import { attach, clientsOf, helpersOf, sitDown, startTerminals } from "./support.ts";

const DESK = { columns: 100, rows: 30 };
const VIEWER = { seat: "viewer" };

test("the user's configuration keeps working, and nothing of it changes", async () => {
  const tmuxConf =
    "set -g prefix C-a\nset -g base-index 1\nset -g destroy-unattached on\nset -g detach-on-destroy off";
  const { sandbox, device, launchRecorder } = await startTerminals({ tmuxConf });
  const globals = () =>
    Promise.all(["-s", "-g", "-gw", "-gH"].map((scope) => sandbox.tmux("show-options", scope)));
  const before = await globals();
  const pane = await launchRecorder();
  await sandbox.tmux("rename-session", "-t", pane.id, "a b:c.한");
  const own = await pane.format("#{session_id}");
  const page = await attach(device, pane.sessionId, DESK);
  await page.sees("[a b");

  page.type("\x01%");
  await expect.poll(() => pane.format("#{window_panes}")).toBe("2");
  page.type("echo sp''lit $PWD\r");
  await page.sees(`split ${sandbox.project}`.slice(0, 45));
  page.request({ type: "select", ticket: 0 });
  page.type("back");
  await pane.gets("back");

  page.type("\x01c");
  await page.sees(" 2:");
  expect(await sandbox.tmux("display", "-p", "-t", own, "#{window_index}")).toBe("1");
  page.type("\x01d");
  expect((await page.closed).reason).toBe("Detached from tmux.");
  await expect.poll(() => helpersOf(sandbox)).toEqual([]);
  expect(await sandbox.tmux("display", "-p", "-t", own, "#{session_windows}")).toBe("2");
  expect(await globals()).toEqual(before);
  expect(await device.sessions()).toMatchObject([{ id: pane.sessionId, pane: pane.id }]);
});

test("a viewer changes nothing that the desk shows, and follows its size", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const own = await pane.format("#{session_id}");
  const alone = await attach(device, pane.sessionId, { ...VIEWER, columns: 40, rows: 20 });
  await alone.sees("ready");
  expect(await pane.size()).toBe("120x40");

  const desk = await sitDown(sandbox, ["-t", pane.id]);
  await expect.poll(pane.size).toBe("200x50");
  await expect.poll(() => alone.news.at(-1)).toMatchObject({ columns: 200, rows: 50, fitted: false });
  const other = paneAt(sandbox, await sandbox.tmux("split-window", "-P", "-F", "#{pane_id}", "-t", pane.id));
  const shown = () => sandbox.tmux("display", "-p", "-t", `${own}:`, "#{pane_id} #{window_width}");
  expect(await shown()).toBe(`${other.id} 200`);
  expect(await desk.session()).toBe(own);

  const phone = await attach(device, pane.sessionId, VIEWER);
  await phone.sees("ready");
  phone.type("\x02c");
  await pane.gets("\x02c");
  expect(await shown()).toBe(`${other.id} 200`);

  const second = await sitDown(sandbox, []);
  await expect.poll(second.session).toBe(own);
});

test("a fit is undone by the next key at the desk, and by leaving", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const tablet = await attach(device, pane.sessionId, VIEWER);
  async function fitted() {
    const phone = await attach(device, pane.sessionId, VIEWER);
    phone.request({ type: "size", columns: 40, rows: 20 });
    await expect.poll(pane.size).toBe("40x20");
    await expect.poll(() => tablet.news.at(-1)).toMatchObject({ columns: 40 });
    return phone;
  }
  (await fitted()).socket.terminate();
  await expect.poll(() => clientsOf(sandbox)).toHaveLength(1);
  expect(await pane.size()).toBe("120x40");

  const desk = await sitDown(sandbox, ["-t", pane.id]);
  await expect.poll(pane.size).toBe("200x50");
  const phone = await fitted();
  desk.write("d");
  await pane.gets("d");
  await expect.poll(() => phone.news.at(-1)).toMatchObject({ columns: 200, fitted: false });
  phone.type("p");
  await pane.gets("p");
  expect(await pane.size()).toBe("200x50");
});

test("typing at a desktop page is being at the desk; attaching, and typing on a phone, are not", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const inputAt = async () => (await surveyTmux(sandbox.tmuxSocket)).inputAt;
  const [page, phone] = [
    await attach(device, pane.sessionId, DESK),
    await attach(device, pane.sessionId, VIEWER),
  ];
  phone.request({ type: "size", columns: 40, rows: 20 });
  await until(async () => {
    // A control key, since a viewer's text goes round its client.
    phone.type("\x7f");
    const ages = await sandbox.tmux("list-clients", "-F", "#{e|-:#{client_activity},#{client_created}}");
    return ages.split("\n").some((age) => Number(age) > 2);
  });
  expect(await inputAt()).toBe(0);
  page.type("d");
  await expect.poll(inputAt).toBeGreaterThan(0);
});

test("a hidden desktop terminal has no say in the size until it shows again", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  await sitDown(sandbox, ["-t", pane.id]);
  const page = await attach(device, pane.sessionId, { ...DESK, hidden: true });
  await page.sees("ready");
  expect(await pane.size()).toBe("200x50");
  page.request({ type: "size", ...DESK });
  await expect.poll(pane.size).toBe("100x29");
});

test("a terminal that goes out of sight is not sent its screen again", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const page = await attach(device, pane.sessionId, DESK);
  page.type("settled");
  await pane.gets("settled");
  pane.print(`${"full ".repeat(500)}end`);
  await page.sees("end");
  const before = page.bytes();

  page.request({ type: "release" });
  await expect.poll(() => sandbox.tmux("list-clients", "-F", "#{client_flags}")).toContain("ignore-size");
  pane.print(" after");
  await page.sees("end after");
  expect(page.bytes() - before).toBeLessThan(1000);
});

test("a session that the user kills ends, though a page shows it", async () => {
  const { sandbox, device, launchRecorder } = await startTerminals({
    tmuxConf: "set -g detach-on-destroy off",
  });
  const pane = await launchRecorder();
  const own = await pane.format("#{session_id}");
  const page = await attach(device, pane.sessionId, DESK);
  await sandbox.tmux("kill-session", "-t", own);
  expect((await page.closed).reason).toBe("This pane has closed.");
  await device.session({ state: "ended" });
  await expect.poll(() => sandbox.tmux("list-sessions")).toBe("");
});

test("no pty, process, client or helper is left after 500 terminals, or after a crash", async () => {
  const { sandbox, server, device, launchRecorder } = await startTerminals();
  const pane = await launchRecorder();
  const descriptors = () => countDescriptors(server.pid());
  // Apart from the two that the server always has: the client that watches tmux, and its marker.
  const children = async () =>
    [...(await listProcesses()).values()].filter(
      ({ parent, command }) => parent === server.pid() && !/source-file -$|pocketdeck-marker-/.test(command),
    );
  const before = descriptors();
  await Promise.all(
    Array.from({ length: 5 }, async () => {
      for (let count = 0; count < 100; count++) {
        const page = await attach(device, pane.sessionId, count % 2 ? DESK : VIEWER);
        expect(page.bytes()).toBeGreaterThan(0);
        page.socket.terminate();
      }
    }),
  );
  await expect
    .poll(() => Promise.all([clientsOf(sandbox), helpersOf(sandbox), children()]))
    .toEqual([[], [], []]);
  const keyTables = async () => (await sandbox.tmux("list-keys")).match(/-T pocketdeck/g);
  await expect.poll(keyTables).toBeNull();
  await expect.poll(descriptors).toBeLessThan(before + 5);

  await Promise.all([attach(device, pane.sessionId, DESK), attach(device, pane.sessionId, VIEWER)]);
  expect(await helpersOf(sandbox)).toHaveLength(2);
  const crashed = server.pid();
  await server.stop("SIGKILL");
  await expect.poll(() => Promise.all([clientsOf(sandbox), helpersOf(sandbox)])).toEqual([[], []]);

  const orphan = `pocketdeck-${crashed}-1`;
  await sandbox.tmux(
    "new-session",
    "-d",
    "-s",
    orphan,
    ";",
    "set",
    "-t",
    orphan,
    "@pocketdeck-helper",
    "desktop",
  );
  await server.start();
  await expect.poll(() => helpersOf(sandbox)).toEqual([]);
  await expect.poll(keyTables).toBeNull();
  expect(pane.received()).toBe("");
});
