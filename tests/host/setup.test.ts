import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPane } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { startPushService } from "../support/push-service.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { installTunnels } from "../transport/tunnel/edge.ts";
import { installManager } from "./manager.ts";

/** Runs a command in a tall terminal that stays open after it. */
async function inTerminal(sandbox: Sandbox, command: string) {
  const pane = await startPane(sandbox, ["sh", "-c", `pocketdeck ${command}; echo "exit $?"; read _`]);
  await sandbox.tmux("resize-window", "-t", pane.id, "-x", "160", "-y", "140");
  const answer = async (question: string, ...keys: string[]) => {
    await pane.sees(`◆  ${question}`);
    await pane.press(...keys);
  };
  return { ...pane, answer };
}

test("setup shows each change first and can be run again, and uninstall takes it all back", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  const manager = await installManager(sandbox);
  const pushes = (await startPushService(sandbox)).subscribe();
  const settingsPath = manager.signIn();
  const own = readFileSync(settingsPath, "utf8");
  const zshrc = sandbox.write(join(sandbox.home, ".zshrc"), "setopt autocd\n");
  const settings = () => readFileSync(settingsPath, "utf8");

  const first = await inTerminal(sandbox, "setup");
  expect(await first.sees("Install the hooks")).toContain(settingsPath);
  expect(settings()).toBe(own);
  await first.press("y");
  expect(await first.sees("Start `claude` in tmux")).toContain(zshrc);
  await first.press("y");
  await first.sees("Tailscale Funnel (recommended)");
  await first.press("Down", "Enter");
  expect(readFileSync(zshrc, "utf8")).toContain("pocketdeck");
  await first.answer("Which host name?", "deck", "Enter");
  await first.sees("is not a host name");
  await first.press("C-u", edge.host, "Enter");
  expect(await first.sees("Set the address up?")).toContain("Add a DNS record");
  expect(edge.calls()).not.toContain("cloudflared");
  await first.press("y");
  expect(await first.sees("Install the service?")).toContain("LaunchAgents");
  expect((await manager.status()).state).toBe("missing");
  await first.press("y");
  await first.answer("How should Claude Code keep", "Down", "Enter");
  await first.answer("Set todos up?", "y");
  await first.sees("Waiting for your answers on the screen");
  for (const folder of ["Documents", "Desktop"]) manager.answerPrivacyDialog(folder, "allow");
  await first.answer("Pair a device?", "y");
  const shown = await first.sees("Waiting for the device");
  expect(shown).toContain("The service may open Documents and Desktop.");
  const [, code] = shown.split(`https://${edge.host}/pair#`);
  const body = JSON.stringify({ code: code.split("\n")[0] });
  const paired = (await edge.curl("-i", "-d", body, `https://${edge.host}/api/pair`)).stdout;
  expect(paired).toContain('"role":"full"');
  await first.sees("Waiting for notifications to be turned on");
  const cookie = /^set-cookie: ([^;]+)/im.exec(paired)?.[1];
  const subscribe = ["-b", cookie, "-d", JSON.stringify(pushes.subscription)];
  await edge.curl(...subscribe, `https://${edge.host}/api/push/subscription`);
  await pushes.next();
  await first.answer("A test notification is on its way", "y");
  expect(await first.sees("exit 0")).toContain("Nothing is missing");
  expect(pushes.received).toHaveLength(1);
  if (process.env.SHOW) console.log(await first.screen());

  const before = [settings(), edge.account(), await manager.status()];
  const second = await inTerminal(sandbox, "setup");
  await second.answer("How should your phone", "Enter");
  await second.answer("Pair another device?", "y");
  await second.sees("Waiting for the device");
  await second.press("Enter");
  await second.answer("Send a test notification?", "n");
  expect(await second.sees("exit 0")).not.toContain("This will");
  expect(await second.screen()).toMatch(/Still missing:\n.*A test notification/);
  if (process.env.SHOW) console.log(await second.screen());
  expect([settings(), edge.account(), await manager.status()]).toEqual(before);

  const refused = await inTerminal(sandbox, "uninstall");
  await refused.answer("Uninstall?", "Enter");
  await refused.sees("exit 0");
  expect((await sandbox.pocketdeck("uninstall")).stderr).toContain("--yes");
  expect([settings(), edge.account(), await manager.status()]).toEqual(before);

  expect((await sandbox.pocketdeck("uninstall", "--yes")).stdout).toContain("The data is kept");
  expect(settings()).toBe(own);
  expect(readFileSync(zshrc, "utf8")).toBe("setopt autocd\n");
  expect(existsSync(join(sandbox.claudeDir, "CLAUDE.md"))).toBe(false);
  expect(readdirSync(join(sandbox.home, "Library", "LaunchAgents"))).toEqual([]);
  expect(edge.account().tunnels).toEqual([]);
  await expect(fetch(manager.url)).rejects.toThrow();
  expect(existsSync(join(sandbox.dataDir, "pocketdeck.db"))).toBe(true);
  expect(JSON.parse((await sandbox.pocketdeck("uninstall", "--json")).stdout).changes).toEqual([]);

  expect((await sandbox.pocketdeck("uninstall", "--yes", "--delete-data")).code).toBe(0);
  expect(existsSync(sandbox.dataDir)).toBe(false);
});

test("No changes nothing, and a step that fails does not stop the rest", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  const manager = await installManager(sandbox);
  edge.set("signed-out");
  expect((await sandbox.pocketdeck("setup")).stderr).toContain("needs a terminal");

  const pane = await inTerminal(sandbox, "setup");
  await pane.answer("Install the hooks", "n");
  await pane.answer("Start `claude` in tmux", "n");
  await pane.answer("How should your phone", "Enter");
  await pane.answer("Set the address up?", "y");
  await pane.answer("Install the service?", "n");
  await pane.answer("How should Claude Code keep", "Up", "Enter");
  expect(await pane.sees("exit 1")).toMatch(/Tailscale is not connected.*Still missing.*A running server/s);
  expect(existsSync(join(sandbox.claudeDir, "settings.json"))).toBe(false);
  expect((await manager.status()).state).toBe("missing");
  expect((await sandbox.pocketdeck("tunnel", "status")).stdout).toContain("No tunnel");
});

/** pocketdeck looks in these folders whatever the PATH says, so no sandbox can hide what is there. */
const hasSystemClaude = ["/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"].some((folder) =>
  existsSync(join(folder, "claude")),
);

test.skipIf(hasSystemClaude)(
  "with only Codex, neither setup nor a first run offers anything of Claude Code's",
  async () => {
    const sandbox = await testSandbox({ codex: true });
    await installTunnels(sandbox);
    await installManager(sandbox);
    rmSync(join(sandbox.bin, "claude"));
    // A login shell would add other folders, where the real one may be.
    sandbox.write(join(sandbox.home, ".profile"), `PATH=${sandbox.env.PATH}\n`);

    const pane = await inTerminal(sandbox, "setup");
    await pane.answer("How should your phone", "Enter");
    await pane.answer("Set the address up?", "n");
    await pane.answer("Install the service?", "n");
    expect(await pane.sees("exit 0")).not.toMatch(/hooks|claude/i);

    rmSync(join(sandbox.dataDir, "first-run-done"));
    const firstRun = await inTerminal(sandbox, "up --port 0");
    expect(await firstRun.sees("Open a tunnel?")).not.toMatch(/hooks/i);
  },
);

test("uninstall deletes no folder that is in use, or that is more than pocketdeck's", async () => {
  const sandbox = await testSandbox();
  const remove = ["uninstall", "--yes", "--delete-data"];
  await startServer(sandbox);
  expect((await sandbox.pocketdeck(...remove)).stderr).toContain("`pocketdeck up` is running");
  sandbox.folder("app/.git");
  for (const folder of [sandbox.home, sandbox.root, sandbox.project]) {
    const { stderr } = await sandbox.run("pocketdeck", remove, { env: { POCKETDECK_HOME: folder } });
    expect(stderr).toContain("is not pocketdeck's alone");
  }
  expect(existsSync(join(sandbox.dataDir, "pocketdeck.db"))).toBe(true);
});
