import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepo } from "../repo/fixture.ts";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { testSandbox } from "../support/deck.ts";
import { startMachines } from "../support/machines.ts";
import { startOutsideTmux } from "../support/outside-tmux.ts";
import { until } from "../support/wait.ts";
import { todoCommand } from "../todos/support.ts";

test("the app shows another machine as the home, and says what a dropped link did", async () => {
  const {
    home,
    far: [far],
  } = await startMachines({ delayMs: 20, sandbox: () => testSandbox() });
  const browser = await startBrowser();
  const page = await browser.paired(home.server);
  const visit = (path: string) => page.goto(home.server.url + path);
  const repo = await createRepo(far.sandbox, { "notes.txt": "one\n" }, far.sandbox.folder("api"));
  await startOutsideTmux(home.sandbox).send("UserPromptSubmit", { prompt: "Tidy the settings page" });
  const agent = startOutsideTmux(far.sandbox, { cwd: repo.root });
  await agent.send("UserPromptSubmit", { prompt: "Run the migration" });
  const { printed } = await agent.ask("Bash", { command: "npm run migrate" });

  await visit("/inbox");
  const card = page.getByRole("article", { name: "Bash: npm run migrate" });
  await sees(card, "far1");
  await checkScreen(page, "machines-card");

  // The answer is on its way when the link goes.
  await button(card, "Allow").click({ trial: true });
  far.link.freeze();
  const sent = far.link.proxy.bytes.up;
  await button(card, "Allow").click();
  await until(() => far.link.proxy.bytes.up > sent + 300);
  far.link.cut();
  await sees(card, "Not known if your answer counted");
  await until(async () => (await button(card, "Allow").count()) === 0);
  await checkScreen(page, "machines-dropped");

  const desktop = await browser.paired(home.server, "full", "desktop");
  await desktop.goto(`${home.server.url}/sessions/${(await home.phone.session({ machine: "far1" })).id}`);
  await sees(desktop, "Was waiting");
  await sees(desktop, "far1 is asleep or cut off");
  await checkScreen(desktop, "machines-stale-desktop");
  await desktop.goto(`${home.server.url}/settings`);
  await desktop.getByRole("list", { name: "Machines" }).getByText("Down").scrollIntoViewIfNeeded();
  await checkScreen(desktop, "machines-settings-down");
  await button(desktop, "Lock").click();
  await sees(desktop, "far1 is asleep or cut off, so it learns of this only when it is back.");
  await home.phone.post("/api/rules", { effect: "deny", tool: "Bash", pattern: "rm -rf" });
  await desktop.goto(`${home.server.url}/rules`);
  await sees(desktop, "Not yet confirmed on far1");
  await checkScreen(desktop, "machines-rules-behind");

  far.link.heal();
  await sees(card, "Your answer did not count");
  await checkScreen(page, "machines-not-counted");
  await button(card, "Allow").click();
  await sees(card, "took your answer");
  expect(await printed).toContain('"allow"');

  // This one arrives, and the word of it does not.
  const second = await agent.ask("Bash", { command: "npm run seed" });
  await visit(`/inbox/${(await home.phone.item("seed")).id}`);
  await button(page, "Allow").click({ trial: true });
  far.link.holdReplies();
  await button(page, "Allow").click();
  await second.printed;
  far.link.cut();
  await far.is("down");
  far.link.heal();
  await sees(page, "took your answer");
  await far.is("up");

  await desktop.getByText("Not yet confirmed").waitFor({ state: "detached" });
  await button(desktop, "New rule").click();
  await desktop.getByLabel("Pattern").fill("npm test");
  await desktop.getByLabel("Project folder").fill(repo.root);
  await button(desktop, "Try it on past requests").click();
  await button(desktop, "Save the rule").click();
  await sees(desktop, `${repo.root} on far1`);

  await visit("/history");
  await sees(page, "No request has ended yet.");
  await page.getByLabel("Machine").selectOption({ label: "far1" });
  await sees(page, "Bash: npm run migrate");
  await checkScreen(page, "machines-history");

  await visit("/sessions");
  await sees(page, "Run the migration");
  await checkScreen(page, "machines-sessions");
  await button(page, "New session").click();
  await page.getByLabel("Machine").selectOption({ label: "far1" });
  await page.getByLabel("Folder on far1").fill(repo.root);
  await checkScreen(page, "machines-new-session");
  await button(page, "Start the session").click();
  await page.waitForURL(new RegExp(`/sessions/${far.id}~`));
  await checkScreen(page, "machines-session");

  far.model.script("Everyone, report", { text: "All is well on this one." });
  const session = page.url();
  await visit("/sessions");
  await page.getByRole("button", { name: /Broadcast/ }).click();
  await page.getByLabel("Prompt", { exact: true }).fill("Everyone, report");
  await page.getByRole("checkbox", { name: /api on far1/ }).check();
  await button(page, "Send to 1 session").click();
  await sees(page, "Sent to 1.");
  await page.goto(session);
  await sees(page, "All is well on this one.");
  await page.goto(`${session}/terminal`);
  await sees(page, "All is well on this one.");
  await checkScreen(page, "machines-terminal");

  // Both servers see this folder here, so only the owner's audit log can show who saved the file.
  await page.goto(`${session}/repo/files`);
  await page.getByText("notes.txt").click();
  await page.locator(".cm-content").fill("two\n");
  await button(page, "Save").click();
  await until(() => readFileSync(join(repo.root, "notes.txt"), "utf8") === "two\n");
  expect(JSON.stringify((await home.phone.get("/api/audit?machine=far1")).body)).toContain("notes.txt");

  await todoCommand(far.sandbox)("set", "Move the tables", "Check the counts");
  await visit("/todos");
  await sees(page, "Check the counts");
  await sees(page, "far1");
  await checkScreen(page, "machines-todos");

  await visit("/loops");
  await button(page, "New loop").click();
  await page.getByLabel("Machine").selectOption({ label: "far1" });
  await page.getByLabel("Git repo on far1").fill(repo.root);
  await button(page, "Set it up").click();
  await page.getByRole("heading", { name: "api on far1" }).waitFor();
  await checkScreen(page, "machines-loop");

  await desktop.goto(`${home.server.url}/glance`);
  await sees(desktop, "api on far1");
  await checkScreen(desktop, "machines-glance");

  // The loop's role is not logged in, so it stops at a gate.
  const [loop] = (await home.phone.get("/api/loops")).body.loops;
  await home.phone.post(`/api/loops/${loop.id}/orders`, { type: "start", ticket: "Tidy up" });
  const gate = desktop.locator(".tile", { hasText: "Loop · api on far1" });
  await sees(gate, "Needs you");
  far.link.cut();
  await sees(gate, "Stale");
  await desktop.reload();
  await sees(desktop, "Out of date: far1 is asleep or cut off");
  await checkScreen(desktop, "machines-glance-down");
  expect(await desktop.locator(".glance-stale").count()).toBe(0);
  far.link.heal();
  await sees(gate, "Needs you");
  await sees(desktop.locator(".tile-screen"), "All is well on this one.");

  await visit("/settings");
  await page.getByText(/\d+ ms round trip/).scrollIntoViewIfNeeded();
  await checkScreen(page, "machines-settings");
  await button(page, "Remove far1").click();
  await button(page, "Remove the machine").click();
  await until(async () => !(await desktop.getByText("far1").count()));
});
