import { join } from "node:path";
import { expect, test } from "vitest";
import { startPane } from "../support/claude.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";

test("a child that still has an agent's command line is not taken for a session", async () => {
  const sandbox = await testSandbox();
  const real = await startPane(sandbox, ["claude"], sandbox.folder("new", { trust: false }));
  const screen = sandbox.write(join(sandbox.root, "screen"), await real.sees("trust this folder"));

  // A headless run is not listed from its report, which leaves its pane free for the child.
  const forks = `cat "$0"; (read -r -t 300 </dev/tty; :) & wait`;
  const pane = await startPane(sandbox, ["bash", "-c", 'exec -a claude bash -c "$0" "$1"', forks, screen]);
  await pane.sees("trust this folder");
  const pid = await pane.pid();
  const report = { pid, sessionId: "run", cwd: sandbox.project, entrypoint: "sdk-cli" };
  sandbox.write(join(sandbox.claudeDir, "sessions", `${pid}.json`), JSON.stringify(report));

  const phone = await (await startServer(sandbox)).pair();
  await phone.session({ pane: real.id });
  // A later pane is found by a later survey, so the first is over by then.
  const later = await startPane(sandbox, ["claude"]);
  await phone.session({ pane: later.id });
  expect((await phone.sessions()).map((session) => session.pane)).toEqual([real.id, later.id]);
});

test("behind a wrapper script, the session is Claude Code's own from the trust dialog on", async () => {
  const { sandbox, phone, model } = await startDeck();
  const script = `#!/bin/sh\n'${join(sandbox.bin, "claude")}' "$@"\necho Bye\n`;
  const wrapper = sandbox.write(join(sandbox.home, "bin", "claude"), script, 0o755);
  const pane = await startPane(sandbox, [wrapper], sandbox.folder("new", { trust: false }));
  const { id } = await phone.session({ pane: pane.id, state: "waiting" });
  await phone.answer(await phone.item("Trust"), { decision: "allow" });
  await pane.sees(" mode on");
  await phone.session({ id, state: "idle" });

  model.script("Hello", { text: "Hello to you." });
  expect((await phone.post(`/api/sessions/${id}/prompt`, { id: "first", text: "Hello" })).status).toBe(200);
  await phone.reply("Hello to you.");
  expect(await phone.sessions()).toMatchObject([{ id, reason: "Finished" }]);
});
