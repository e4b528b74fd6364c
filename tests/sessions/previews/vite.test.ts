import { expect, test } from "vitest";
import { button, checkScreen, pairByLink, SIZES, sees, startBrowser } from "../../support/browser.ts";
import { startClaude } from "../../support/claude.ts";
import { testSandbox } from "../../support/deck.ts";
import { bash } from "../../support/model.ts";
import { sparePort } from "../../support/port.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";
import { installTunnels } from "../../transport/tunnel/edge.ts";
import { startDevServer, VITE, writeViteApp } from "./support.ts";

// The hardest address: the preview shares the app's host name, and so its cookies.
test("the agent's Vite app shows on the phone, and a note about it comes back by hot reload", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  const settings = {
    tunnel: "tailscale",
    tailscalePort: edge.port,
    tailscalePreviewPorts: [edge.secondPort],
  };
  sandbox.write(`${sandbox.dataDir}/config.json`, JSON.stringify(settings));
  writeViteApp(sandbox);
  const port = await sparePort();
  const [server, browser] = await Promise.all([
    startServer(sandbox),
    startBrowser(),
    sandbox.pocketdeck("hooks", "install"),
  ]);
  const phone = await server.pair();
  const pane = await startClaude(sandbox, {
    args: ["--permission-mode", "manual", "--allowedTools", "Bash"],
  });
  const session = await phone.session({ state: "idle" });
  const app = await until(async () => (await phone.get("/api/tunnel")).body.url);
  const page = await browser.open();
  await pairByLink(page, (await server.invite()).url, "phone");
  await page.goto(`${app}/sessions/${session.id}`);
  await button(page, "Preview").click();
  await sees(page, "No dev server is running");
  await checkScreen(page, "preview-none");

  const serve = bash(`node ${VITE} --port ${port}`, { run_in_background: true });
  sandbox.model.script("Run it.", serve, { text: "It runs." });
  await pane.prompt("Run it.");
  await button(page, `Open localhost:${port}`).waitFor();
  await checkScreen(page, "preview-offer");
  const connected = page.waitForEvent("console", (message) => message.text().includes("[vite] connected"));
  await button(page, `Open localhost:${port}`).click();
  const frame = page.frameLocator(".preview iframe");
  await sees(frame, "Apples");
  await connected;
  await frame.getByLabel("Basket").fill("three");

  sandbox.model.script("Sell pears.", bash("perl -pi -e s/Apples/Pears/ heading.js"), { text: "Changed." });
  const pixel =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const box = page.getByRole("textbox", { name: "Prompt" });
  await box.fill("Sell pears.");
  await page
    .locator(".session-view > .composer input[type=file]")
    .setInputFiles({ name: "shot.png", mimeType: "image/png", buffer: Buffer.from(pixel, "base64") });
  await until(async () => (await box.inputValue()).includes("shot.png"));
  await button(page.locator(".session-view > .composer"), "Send").click();
  await sees(frame, "Pears");
  expect(await frame.getByLabel("Basket").inputValue()).toBe("three");
  for (const size of ["phone", "tablet"] as const) {
    await page.setViewportSize(SIZES[size].viewport);
    await sees(frame, "Pears");
    await checkScreen(page, `preview-${size}`);
  }

  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    button(page, "Open in a tab").click(),
  ]);
  await sees(tab, "Pears");
  const [call] = await Promise.all([
    tab.waitForResponse(`${app}/api/sessions`),
    tab.evaluate((url) => void open(url, "_self"), `${app}/api/sessions`),
  ]);
  expect(call.status()).toBe(403);
  await tab.close();

  await page.setViewportSize(SIZES.desktop.viewport);
  await sees(frame, "Pears");
  await checkScreen(page, "preview-desktop");
  await button(page, "End the preview").click();
  await button(page, `Open localhost:${port}`).waitFor();
});

// The stand-in puts a named tunnel at 127.0.0.1 and a quick one at localhost, which are different sites.
test("hot reload also reaches a frame on another site, as at Cloudflare", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  await sandbox.pocketdeck("tunnel", "setup", "--hostname", edge.host);
  const { setHeading } = writeViteApp(sandbox);
  const [server, browser] = await Promise.all([startServer(sandbox), startBrowser()]);
  const phone = await server.pair();
  const { id, port } = await startDevServer(phone, sandbox.project, (at) => ["node", VITE, "--port", at]);
  const app = await until(async () => (await phone.get("/api/tunnel")).body.url);
  const page = await browser.paired(server);
  await page.goto(`${app}/sessions/${id}`);
  await button(page, "Preview").click();
  const connected = page.waitForEvent("console", (message) => message.text().includes("[vite] connected"));
  await button(page, `Open localhost:${port}`).click();
  await connected;
  const frame = page.frameLocator(".preview iframe");
  await sees(frame, "Apples");
  setHeading("Plums");
  await sees(frame, "Plums");
});
