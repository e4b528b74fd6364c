import { expect, test, vi } from "vitest";
import { testSandbox } from "../support/deck.ts";
import { sleep } from "../support/wait.ts";

test("a pane that is newer than tmux's last report is not taken for closed", async () => {
  const sandbox = await testSandbox();
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  const { Panes } = await import("../../server/sessions/panes.ts");
  const { createPane, killPane } = await import("../../server/tmux/panes.ts");
  const start = (name: string) =>
    createPane(sandbox.tmuxSocket, { name, cwd: sandbox.home, command: ["cat"], env: {} });
  const panes = new Panes(console);
  sandbox.onDispose(() => panes.dispose());
  await start("first");
  await panes.refresh([]);
  await sleep(300);

  const pane = await start("second");
  await panes.refresh([], true);
  expect(panes.isGone(pane)).toBe(false);
  await killPane(pane);
  await expect.poll(() => panes.refresh([], true).then(() => panes.isGone(pane))).toBe(true);
});
