import { expect, test, vi } from "vitest";
import { testSandbox } from "../support/deck.ts";
import { stopTmux } from "../support/faults.ts";
import { sleep } from "../support/wait.ts";

test("a tmux that has missed a deadline is sent nothing more until it answers again", async () => {
  const sandbox = await testSandbox();
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  const { tmux } = await import("../../server/tmux/tmux.ts");
  const send = (...words: string[]) => tmux(sandbox.tmuxSocket, [words]);
  await send("new-session", "-d", "cat");
  const resume = await stopTmux(sandbox);

  await expect(send("list-panes")).rejects.toThrow("not responding");
  // Were this sent, it would be carried out as soon as tmux went on.
  const refused = expect(send("set-option", "-g", "@late", "carried out")).rejects.toThrow("not responding");
  await sleep(1000);
  resume();
  await refused;
  await expect.poll(() => send("show-options", "-gqv", "@late")).toBe("");
});
