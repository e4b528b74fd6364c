import { expect, test } from "vitest";
import { button, checkScreen, openTab, sees, startBrowser } from "../support/browser.ts";
import { paneAt, startClaude } from "../support/claude.ts";
import { startDeck } from "../support/deck.ts";
import { bash } from "../support/model.ts";

test("a session is started, trusted, watched and ended from the app", async () => {
  const { sandbox, model, server, phone } = await startDeck();
  sandbox.folder("새 프로젝트", { trust: false });
  model.sideReply = { text: '{"title": "Fix the flaky upload test"}' };
  model.script(
    "Fix the flaky upload test",
    bash("npm test -- upload", { description: "Run the upload tests" }),
  );
  const [claude, browser] = await Promise.all([startClaude(sandbox), startBrowser()]);
  const page = await browser.paired(server);
  await claude.prompt("Fix the flaky upload test");

  await button(page, "New session").tap();
  await page.getByLabel("Folder on your Mac").fill("~/nowhere");
  await button(page, "Start the session").tap();
  await page.getByRole("alert").waitFor();
  await page.getByRole("radio", { name: "~/app" }).check();
  await checkScreen(page, "new-session");
  await page.getByLabel("Folder on your Mac").fill("~/새 프로젝트/ ");
  await button(page, "Start the session").tap();

  const trust = page.getByRole("article").getByRole("button", { name: /^Yes/ });
  await trust.tap({ trial: true });
  await checkScreen(page, "card-dialog");
  await trust.tap();
  await sees(page, /^Idle$/);
  const started = await phone.session({ state: "idle" });
  const pane = paneAt(sandbox, started.pane as string);
  await pane.sees(" mode on");
  await pane.press("-l", "typed at the desk");
  await button(page, "Terminal").tap();
  await sees(page.locator(".xterm-rows"), "typed at the desk");
  await page.getByRole("article").waitFor({ state: "detached" });
  await checkScreen(page, "session");
  await openTab(page, "Sessions");
  await sees(page, /^Waiting$/);
  await checkScreen(page, "sessions");

  // A launch with something pending opens the inbox.
  const desk = await browser.paired(server, "full", "desktop");
  expect(desk.url()).toMatch(/\/inbox$/);
  await desk.getByRole("article").getByRole("link").click();
  await sees(desk.locator(".xterm-rows"), "Do you want to proceed?");
  await checkScreen(desk, "session-desktop");
  await openTab(desk, "Settings");
  await sees(desk, "No tunnel");
  await checkScreen(desk, "settings-desktop");

  await page.getByRole("link", { name: /Idle/ }).tap();
  await button(page, "Session actions").tap();
  await page.getByRole("menuitem", { name: "End…" }).tap();
  await checkScreen(page, "end-session");
  await phone.session({ id: started.id, state: "idle" });
  await button(page, "End session").tap();
  await sees(page.getByRole("listitem"), /^Ended$/);
});
