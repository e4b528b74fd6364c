import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startClaude } from "../../support/claude.ts";
import { startDeck, testSandbox } from "../../support/deck.ts";
import { until } from "../../support/wait.ts";

test("the cost shows while a session runs, and the user's own status line still does", async () => {
  const { sandbox, server, phone } = await startDeck();
  const path = join(sandbox.claudeDir, "settings.json");
  const run = async (action: string) =>
    JSON.parse((await sandbox.pocketdeck("status-line", action, "--json")).stdout);
  const without = readFileSync(path, "utf8");
  expect(await run("install")).toEqual({ installed: true, changed: true });
  expect(await run("uninstall")).toEqual({ installed: false, changed: true });
  expect(readFileSync(path, "utf8")).toBe(without);

  const statusLine = {
    type: "command",
    command: `printf 'mine: '; grep -o 'claude-[a-z]*-' | tail -1 # own`,
  };
  const own = JSON.stringify({ ...JSON.parse(without), statusLine }, null, "\t");
  sandbox.write(path, own);
  await run("install");
  expect(await run("install")).toEqual({ installed: true, changed: false });
  const pane = await startClaude(sandbox);
  await pane.prompt("Hello");
  const { id } = await phone.session({ pane: pane.id, reason: "Finished" });
  const activity = async () => (await phone.get(`/api/sessions/${id}/activity`)).body;
  await until(async () => (await activity()).costUsd > 0);
  expect((await activity()).contextLimit).toBeGreaterThan(100_000);
  await pane.sees("mine: claude-");

  await server.stop();
  const { command } = JSON.parse(readFileSync(path, "utf8")).statusLine;
  const input = '{"name": "$(echo ran) \\\\ `echo ran` $HOME"}';
  expect(
    await sandbox.run("sh", ["-c", command.replace(statusLine.command, "cat")], { input }),
  ).toMatchObject({
    code: 0,
    stdout: `${input}\n`,
    stderr: "",
  });
  await run("uninstall");
  expect(readFileSync(path, "utf8")).toBe(own);
});

test("uninstalling pocketdeck gives the status line back", async () => {
  const sandbox = await testSandbox();
  const own = '{\n\t"statusLine": { "type": "command", "command": "echo mine" }\n}\n';
  for (const before of [own, "{}\n"]) {
    const path = sandbox.write(join(sandbox.claudeDir, "settings.json"), before);
    await sandbox.pocketdeck("status-line", "install");
    await sandbox.pocketdeck("hooks", "install");
    expect((await sandbox.pocketdeck("uninstall", "--yes")).stdout).toContain("status line");
    expect(readFileSync(path, "utf8")).toBe(before);
  }
});
