import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, openTab, sees, startBrowser } from "../support/browser.ts";
import { paneAt, startClaude } from "../support/claude.ts";
import { startDeck, testSandbox } from "../support/deck.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";
import { until } from "../support/wait.ts";

function addAccount(sandbox: Sandbox) {
  const account = sandbox.folder(".claude-회사");
  copyFileSync(join(sandbox.claudeDir, ".claude.json"), join(account, ".claude.json"));
  const pocketdeck = (...args: string[]) =>
    sandbox.run("pocketdeck", args, { env: { CLAUDE_CONFIG_DIR: account } });
  return { account, pocketdeck };
}

test("each account's hooks come and go by themselves, and uninstall takes them all", async () => {
  const sandbox = await testSandbox();
  const work = addAccount(sandbox);
  await work.pocketdeck("hooks", "install");
  expect((await work.pocketdeck("hooks", "status")).stdout).toContain(
    `${sandbox.claudeDir} they are missing`,
  );
  await sandbox.pocketdeck("hooks", "install");
  await sandbox.pocketdeck("hooks", "uninstall");
  expect(JSON.parse((await work.pocketdeck("hooks", "status", "--json")).stdout).state).toBe("installed");
  await sandbox.pocketdeck("uninstall", "--yes");
  const left = [join(work.account, "settings.json"), join(sandbox.dataDir, "pocketdeck-hook.sh")];
  expect(left.filter(existsSync)).toEqual([]);
});

test("an account is found by its session, offered by New session, and kept by Resume", async () => {
  const { sandbox, model, server, phone } = await startDeck();
  const { account } = addAccount(sandbox);
  const [browser] = await Promise.all([
    startBrowser(),
    startClaude(sandbox, { env: [`CLAUDE_CONFIG_DIR=${account}`] }),
  ]);
  await phone.session({ account, state: "idle" });

  const desk = await browser.paired(server, "full", "desktop");
  await desk.getByRole("button", { name: "New session" }).first().click();
  await desk.getByLabel("Account").selectOption({ label: ".claude-회사" });
  await desk.getByLabel("Model").selectOption("Haiku");
  await desk.getByLabel(/^Mode(?!l)/).selectOption("Accept edits");
  // A lone word that is also a subcommand.
  await desk.getByLabel("First prompt").fill("mcp");
  await checkScreen(desk, "new-session-desktop");
  await desk.getByLabel("First prompt").press("Enter");
  const request = await until(() => model.requests.find(({ tools }) => tools?.length));
  expect(request.model).toContain("haiku");
  expect(JSON.stringify(request.messages)).toContain('"mcp ');
  const id = (await until(() => /sessions\/(\w+)/.exec(desk.url())?.[1])) as string;
  const started = await until(async () => (await phone.sessions()).find((one) => one.mode === "acceptEdits"));
  expect(started).toMatchObject({ id, account, cwd: sandbox.project });
  await paneAt(sandbox, started.pane).sees("Done.");
  // The transcript trails the screen.
  await until(async () => (await phone.get(`/api/sessions/${id}/activity`)).body.reply);
  await phone.request("DELETE", `/api/sessions/${id}`);

  const past = await until(async () => (await phone.get("/api/conversations")).body.conversations[0]);
  const { session } = (await phone.post(`/api/conversations/${past.id}/resume`)).body;
  expect(session.account).toBe(account);
  await paneAt(sandbox, session.pane).sees("Done.");

  const page = await browser.paired(server);
  await openTab(page, "Sessions");
  await button(page, "New session").tap();
  await page.getByLabel("Account").waitFor();
  await checkScreen(page, "new-session-accounts");
});

test("Continue here says what would end, and gives the session a box to type in", async () => {
  const { sandbox, model, server, phone } = await startDeck();
  const serve = { name: "Bash", input: { command: "sleep 600", run_in_background: true } };
  model.script("Serve it", { tools: [serve] }, { text: "It is running." });
  openTerminal(sandbox, ["claude", "--allowedTools", "Bash", "--permission-mode", "manual", "Serve it"]);
  const page = await (await startBrowser()).paired(server);
  const reply = await phone.reply();
  await phone.answer(reply, { decision: "dismiss" });
  await page.goto(`${server.url}/sessions/${reply.sessionId}`);
  await sees(page.getByRole("region", { name: "Continue here" }), "sleep 600");
  await checkScreen(page, "continue-here");
  await button(page, "Continue here").tap();
  await page.getByRole("textbox").waitFor();
  await paneAt(sandbox, (await phone.session({ id: reply.sessionId })).pane).sees("It is running.");
});
