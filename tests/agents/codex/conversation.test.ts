// What the app shows of the real Codex's work.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, openTab, sees, startBrowser } from "../../support/browser.ts";
import { startClaude } from "../../support/claude.ts";
import { atRest, startCodex, startPlainCodex } from "../../support/codex.ts";
import { startDeck, testSandbox } from "../../support/deck.ts";
import { bash, tool } from "../../support/model.ts";
import { ROOT } from "../../support/sandbox.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";
import { fakeReminders } from "../../todos/support.ts";

const LIMITS = {
  "x-codex-primary-used-percent": "12.4",
  "x-codex-primary-window-minutes": "300",
  "x-codex-primary-reset-at": String(Math.round(Date.now() / 1000) + 3600),
  "x-codex-secondary-used-percent": "61",
  "x-codex-secondary-window-minutes": "10080",
};

const plan = (...steps: [string, string][]) =>
  tool("update_plan", { plan: steps.map(([step, status]) => ({ step, status })) });

test("a phone reads and steers a Codex in a plain terminal, beside Claude Code", async () => {
  const { sandbox, server, phone, model } = await startDeck({ codex: { sandbox_mode: "workspace-write" } });
  const file_path = sandbox.write(join(sandbox.project, "port.ts"), "export const port = 80;\n");
  const picture = join(sandbox.project, "icon.png");
  copyFileSync(join(ROOT, "web", "public", "icon-192.png"), picture);
  const [browser] = await Promise.all([startBrowser(), startPlainCodex(sandbox), startClaude(sandbox)]);
  const { id } = await phone.session({ agent: "codex", state: "idle" });
  const page = await browser.paired(server);
  await page.goto(`${server.url}/sessions/${id}`);
  const conversation = page.getByRole("region", { name: "Conversation" });
  await sees(conversation, "Nothing has been said yet");

  model.script(
    "Move the port",
    { text: "I will **move the port**.", ...tool("exec_command", { cmd: "cat port.ts" }) },
    tool("Edit", {
      file_path,
      old_string: "export const port = 80;",
      new_string: "export const port = 7420;",
    }),
    tool("exec_command", { cmd: "echo 안 돼; exit 3" }),
    tool("view_image", { path: picture }),
    bash("touch ../deployed"),
    { text: "It listens on 7420 now." },
  );
  model.script("Then tidy up", { text: "Done.", headers: LIMITS });
  await page.getByLabel("Prompt", { exact: true }).fill("Move the port");
  await button(page, "Send").click();
  await sees(page.locator(".lead-up"), "I will");
  await phone.post(`/api/sessions/${id}/prompt`, { id: "next", text: "Then tidy up" });
  await sees(conversation, "Then tidy up");
  await page.goto(`${server.url}/inbox`);
  await sees(page.getByRole("article").locator(".card-origin"), /^Codex$/);
  await checkScreen(page, "codex-card-phone");
  await page.goto(`${server.url}/sessions/${id}`);
  await button(page, "Allow").click();
  await sees(conversation, "It listens on 7420 now.");
  await sees(conversation, /^Done\.$/);
  await sees(conversation, "1 failed");
  await conversation.getByText("Read 2 files, edited 1, ran 1 command").click();
  await conversation.getByText("Edit: port.ts").click();
  await sees(conversation.locator('[data-sign="+"]'), "export const port = 7420;");
  await conversation.getByText("Bash: echo 안 돼; exit 3").click();
  await sees(conversation, "Exit code 3");
  await conversation.locator("img").scrollIntoViewIfNeeded();
  await until(() => conversation.locator("img").evaluate((image) => image.naturalWidth === 192));
  await button(page, "Auto mode").waitFor();
  await checkScreen(page, "codex-conversation-phone");

  await button(page, "Activity").click();
  const activity = page.getByRole("region", { name: "Activity", exact: true });
  await sees(activity, /^120 tokens \(\d+%\)$/);
  await sees(activity.locator(".row", { hasText: "5-hour limit" }), /^12% used, resets /);
  await sees(activity.locator(".row", { hasText: "7-day limit" }), /^61% used$/);
  expect(await activity.textContent()).not.toMatch(/Cost|status-line/);
  await checkScreen(page, "codex-activity-phone");

  await openTab(page, "Sessions");
  const marks = page.locator(".session-row .agent-mark");
  await expect.poll(async () => (await marks.allTextContents()).sort()).toEqual(["Claude Code", "Codex"]);
  await checkScreen(page, "codex-sessions-phone");
  await button(page, "New session").click();
  await page.getByRole("combobox", { name: "Mode", exact: true }).selectOption("Accept edits");
  await page.getByLabel("First prompt").fill("From the form");
  await page.getByRole("combobox", { name: "Agent" }).selectOption("Codex");
  await page.getByRole("combobox", { name: "Mode", exact: true }).selectOption("Read only");
  await checkScreen(page, "codex-new-session-phone");
  await button(page, "Start the session").click();
  await phone.session({ agent: "codex", title: "From the form", mode: "read-only" });

  const desk = await browser.paired(server, "full", "desktop");
  await desk.goto(`${server.url}/sessions/${id}`);
  await sees(desk, "It listens on 7420 now.");
  await checkScreen(desk, "codex-desktop");
  const wall = await browser.paired(server, "view", "tablet");
  await wall.goto(`${server.url}/glance`);
  await sees(wall.locator(".tile", { hasText: "Codex" }).locator(".tile-screen"), "From the form");
  await checkScreen(wall, "codex-glance-tablet");
});

test("its plan reaches Reminders, and its conversation follows a step back", async () => {
  const sandbox = await testSandbox({ codex: { tools: { update_plan: { enabled: true } } } });
  const reminders = fakeReminders(sandbox);
  const pane = await startCodex(sandbox);
  sandbox.model.script("Plan it", plan(["Read", "in_progress"], ["고치기", "pending"]), { text: "Planned." });
  await pane.prompt("Plan it");
  await pane.sees("Planned.");

  // The plan was made before the server ran.
  const phone = await (await startServer(sandbox)).pair();
  const { id } = await phone.session({ pane: pane.id, title: "Plan it" });
  const statuses = async () =>
    (await phone.get("/api/todos")).body.lists[0]?.todos.map(({ status }) => status);
  await until(async () => String(await statuses()) === "in_progress,pending");
  sandbox.model.script("Go on", plan(["Read", "completed"], ["고치기", "in_progress"]), {
    text: "Half way.",
  });
  await pane.prompt("Go on");
  await until(async () => String(await statuses()) === "completed,in_progress");
  await until(() => reminders.items().some(({ name, completed }) => name.includes("Read") && completed));
  await expect.poll(() => reminders.titles().join()).toContain("고치기");
  await phone.reply("Half way.");

  // Escape twice picks the last prompt, and Enter takes the thread back to before it.
  await pane.sees("Half way.");
  await atRest(pane);
  await pane.press("Escape");
  await pane.sees("esc again");
  await pane.press("Escape");
  await pane.sees("rewind");
  await pane.press("Enter");
  await pane.sees("Conversation reverted");
  await pane.press("C-u");
  await pane.prompt("Instead");
  const said = async () =>
    (await phone.get(`/api/sessions/${id}/conversation`)).body.entries.map(({ text }) => text).join("|");
  await until(async () => (await said()) === "Plan it|Planned.|Instead|Done.");
  expect((await phone.get("/api/conversations")).body.conversations).toMatchObject([
    { title: "Plan it", sessionId: id },
  ]);
});
