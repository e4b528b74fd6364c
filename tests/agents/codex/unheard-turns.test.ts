// Turns that end while there is no connection to the app server, on the real Codex.
import { expect, test } from "vitest";
import { startCodex } from "../../support/codex.ts";
import { startDeck, testSandbox } from "../../support/deck.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { startServer } from "../../support/server.ts";

async function runFirstTurn(sandbox: Sandbox) {
  sandbox.model.script("Tidy up", { text: "Keep both?" });
  const pane = await startCodex(sandbox, { args: ["Tidy up"] });
  await pane.sees("Worked for");
}

test("the first Codex's turn gets its reply, though it ends before its new app server is found", async () => {
  const { sandbox, server, phone } = await startDeck({ codex: true });
  process.kill(server.pid(), "SIGSTOP");
  await runFirstTurn(sandbox).finally(() => process.kill(server.pid(), "SIGCONT"));
  const { sessionId } = await phone.reply("Keep both?");
  await phone.session({ id: sessionId, title: "Tidy up", reason: "Finished" });
});

test("a Codex that started and finished while the server was down gets its reply, once", async () => {
  const sandbox = await testSandbox({ codex: true });
  await runFirstTurn(sandbox);
  const server = await startServer(sandbox);
  const phone = await server.pair();
  const reply = await phone.reply("Keep both?");

  await server.stop();
  await server.start();
  // The mode is not stored, so it shows that the thread has been subscribed to.
  await expect.poll(async () => (await phone.session({ id: reply.sessionId })).mode).toBeTruthy();
  await phone.session({ id: reply.sessionId, reason: "Finished" });
  // A turn that was told again would have closed this reply with its prompt.
  expect(await phone.replies()).toMatchObject([{ id: reply.id }]);
});
