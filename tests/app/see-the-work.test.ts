import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { Jimp } from "jimp";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { createRepo } from "../repo/fixture.ts";
import { VITE, writeViteApp } from "../sessions/previews/support.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../support/browser.ts";
import { MANUAL, startClaude } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { startFarPhone } from "../support/far-phone.ts";
import { startLinkProxy } from "../support/link-proxy.ts";
import { bash, tool } from "../support/model.ts";
import { sparePort } from "../support/port.ts";

const SLOW = { roundTripMs: 600, connectRoundTrips: 2 };
const QUESTION = "I changed `heading.js:2`. To run it yourself:\n\n```\nnpx vite\n```\n\nDoes it look right?";

const show = (page: Page, view: string) => button(page.getByRole("group", { name: "View" }), view).tap();

test("on a slow link, a push leads to the preview and the diff, and the answer comes back by hot reload", async () => {
  const [sandbox, browser] = await Promise.all([testSandbox(), startBrowser({ serviceWorker: true })]);
  const file_path = join(sandbox.project, "heading.js");
  writeViteApp(sandbox);
  const noise = Jimp.fromBitmap({ width: 900, height: 100, data: randomBytes(900 * 100 * 4) });
  const mockup = sandbox.write(join(sandbox.project, "mockup.png"), await noise.getBuffer("image/png"));
  await createRepo(sandbox, { ".gitignore": "node_modules\n.vite\n" });
  // A preview has an origin of its own, so it gets a slow proxy of its own.
  const previewPort = await sparePort();
  const previewLink = await startLinkProxy(() => previewPort, SLOW);
  sandbox.onDispose(previewLink.stop);
  const previewUrl = previewLink.url.replace("127.0.0.1", "localhost");
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify({ previewUrl, previewPort }));
  const { link, pushes, other, closeApp } = await startFarPhone(sandbox, await browser.open("phone"));
  const page = await closeApp();
  await page.context().grantPermissions(["notifications", "clipboard-read", "clipboard-write"]);
  link.reshape(SLOW);

  const port = await sparePort();
  const sell = (old_string: string, new_string: string) =>
    tool("Edit", { file_path, old_string, new_string });
  sandbox.model.script(
    "Sell pears.",
    bash(`node ${VITE} --port ${port}`, { run_in_background: true }),
    tool("Read", { file_path: mockup }),
    tool("Read", { file_path }),
    sell("Apples", "Pears"),
    { text: QUESTION },
  );
  sandbox.model.script("Plums, please.", sell("Pears", "Plums"), { text: "Plums it is." });
  const pane = await startClaude(sandbox, { args: [...MANUAL, "--allowedTools", "Bash,Edit"] });
  await other.session({ state: "idle" });
  await pane.prompt("Sell pears.");

  const { navigate } = (await pushes.next()).payload.notification;
  link.set("held");
  await page.goto(navigate, { waitUntil: "commit" });
  await sees(page, "Does it look right?");
  await sees(page, "Still being checked");
  link.set("up");
  await page.getByText("Still being checked").waitFor({ state: "detached" });

  const picture = page.waitForResponse(/picture.*size=small/);
  await page.getByRole("article").locator("header").getByRole("link").first().tap();
  const conversation = page.getByRole("region", { name: "Conversation" });
  await sees(conversation, "Read 2 files, edited 1, ran 1 command");
  expect((await picture).headers()["content-type"]).toBe("image/jpeg");
  await expect
    .poll(() => conversation.getByRole("img", { name: "looked at" }).evaluate((img) => img.naturalWidth))
    .toBe(480);
  await button(conversation, "Copy").tap();
  await button(conversation, "Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("npx vite");
  await conversation.locator(".turn-files").getByText("heading.js").tap();
  await sees(conversation.locator('[data-sign="+"]'), "Pears");
  await checkScreen(page, "work-conversation-phone");
  const tabs = await page.getByRole("group", { name: "View" }).boundingBox();
  expect(tabs.y + tabs.height).toBe(SIZES.phone.viewport.height);

  await button(conversation, "heading.js:2").tap();
  await sees(page.locator(".cm-activeLine"), "import.meta.hot.accept();");
  await checkScreen(page, "work-file-phone");
  await button(page, "Close file").tap();

  await show(page, "Changes");
  await page.locator(".repo-file .repo-line", { hasText: "heading.js" }).tap();
  await sees(page.locator('.repo-file [data-sign="+"]'), "Pears");
  await checkScreen(page, "work-changes-phone");

  await show(page, "Preview");
  const connected = page.waitForEvent("console", (message) => message.text().includes("[vite] connected"));
  await button(page, `Open localhost:${port}`).tap();
  const frame = page.frameLocator(".preview iframe");
  await sees(frame, "Pears");
  await connected;
  await frame.getByLabel("Basket").fill("three");
  await page.getByRole("textbox", { name: "Prompt" }).fill("Plums, please.");
  await button(page.locator(".session-view > .composer"), "Send").tap();
  await sees(frame, "Plums");
  expect(await frame.getByLabel("Basket").inputValue()).toBe("three");

  await show(page, "Conversation");
  await sees(conversation, "Plums it is.");
  for (const size of process.env.SCREENSHOTS ? ["tablet", "desktop"] : []) {
    await page.setViewportSize(SIZES[size].viewport);
    await sees(conversation, "Plums it is.");
    await checkScreen(page, `work-conversation-${size}`);
  }
}, 240_000);
