import { expect, test } from "vitest";
import { button, checkScreen, openTab, sees, startBrowser } from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { bash, tool } from "../support/model.ts";
import { startServer } from "../support/server.ts";
import { fakeReminders, todoCommand } from "./support.ts";

const STEPS = [
  "Reproduce the flaky upload",
  "Retry on a reset connection, but only when <b>no bytes</b> were acknowledged by the server",
  "업로드 테스트 추가 ✅",
];

const plan = (...statuses: string[]) =>
  tool("TodoWrite", {
    todos: STEPS.map((content, at) => ({ content, activeForm: content, status: statuses[at] })),
  });

test("a plan shows on the card, the row, the tile, the session and its own page, and so does a failing mirror", async () => {
  const sandbox = await testSandbox();
  const reminders = fakeReminders(sandbox);
  await sandbox.pocketdeck("hooks", "install");
  await sandbox.pocketdeck("todo", "setup", "--tools");
  const server = await startServer(sandbox);
  const [pane, browser] = await Promise.all([
    startClaude(sandbox, { env: ["CLAUDE_CODE_ENABLE_TASKS=0"] }),
    startBrowser(),
  ]);
  const page = await browser.paired(server);
  await openTab(page, "Todos");
  await sees(page, "No todos");
  await checkScreen(page, "todos-empty");

  sandbox.model.script(
    "Fix the upload",
    plan("completed", "in_progress", "pending"),
    bash("touch upload.ts"),
    plan("completed", "completed", "in_progress"),
  );
  await pane.prompt("Fix the upload");
  await openTab(page, "Inbox");
  const card = page.getByRole("article");
  await sees(card, "1/3");
  await sees(card, STEPS[1]);
  await checkScreen(page, "todos-card");
  await card
    .getByRole("button", { name: /^Allow/ })
    .first()
    .tap();
  await sees(card, "Allowed");

  await page.goto(`${server.url}/glance`);
  await sees(page.getByRole("listitem").filter({ hasText: "2/3" }), STEPS[2]);
  await openTab(page, "Sessions");
  await sees(page.getByRole("link", { name: /2 of 3 done/ }), STEPS[2]);
  await checkScreen(page, "todos-row");

  await todoCommand(sandbox)("set", "Look up the changelog", "Summarise it");
  await openTab(page, "Todos");
  await sees(page, "Look up the changelog");
  await sees(page, "Up to date");
  await checkScreen(page, "todos");
  for (const size of ["tablet", "desktop"] as const) {
    const viewer = await browser.paired(server, "view", size);
    await viewer.goto(`${server.url}/todos`);
    await sees(viewer.getByRole("main"), "Up to date");
    expect(await button(viewer, "Sync now").count()).toBe(0);
    await checkScreen(viewer, `todos-${size}`);
    await viewer.close();
  }

  reminders.fail(-1743);
  await button(page, "Sync now").press("Enter");
  await sees(page.getByRole("alert"), "Privacy & Security, Automation");
  await checkScreen(page, "todos-failing");
  await page.getByRole("link", { name: /Fix the upload/ }).tap();
  await button(page, "Activity").tap();
  await expect.poll(() => page.locator(".todo-list li").allTextContents()).toEqual(STEPS);
  await checkScreen(page, "todos-session");
  await page.getByRole("link", { name: "Mirror failing" }).tap();
  reminders.fail(null);
  await button(page, "Sync now").tap();
  await sees(page, "Up to date");

  await pane.prompt("/exit");
  await page.getByText(STEPS[0]).waitFor({ state: "detached" });
  await expect
    .poll(() => reminders.titles())
    .toEqual(["[app·a1b2] Look up the changelog", "[app·a1b2] Summarise it"]);
});
