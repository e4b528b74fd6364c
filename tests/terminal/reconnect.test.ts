import { expect, test } from "vitest";
import { deskIn } from "../app/deck/desk.ts";
import { button, checkScreen, pairByLink, sees, setHidden, startBrowser } from "../support/browser.ts";
import { clientsOf, openTerminal, shows, startTerminals, textOn } from "./support.ts";

test("a dropped link comes back to the right screen, with no key sent twice or lost unseen", async () => {
  const [{ sandbox, server, front, launchRecorder }, browser] = await Promise.all([
    startTerminals(),
    startBrowser(),
  ]);
  const [pane, page] = await Promise.all([launchRecorder(), browser.paired(server, "full", "desktop")]);
  await openTerminal(page, pane.sessionId, "ready");
  await page.keyboard.type("a");
  await pane.gets("a");

  front.set("silent");
  await page.keyboard.type("b");
  await sees(page, /No reply to your last keys|may not have arrived/);
  front.set("down");
  await sees(page, "Your last keys may not have arrived");
  await page.keyboard.type("c");
  await sees(page, "what you typed was not sent");
  pane.print("\x1b[H\x1b[2Jwhile away");
  expect(await textOn(page)).toContain("ready");
  front.set("up");
  await shows(page, "while away");
  expect(await textOn(page)).not.toContain("ready");
  await page.keyboard.type("d");
  await pane.gets("d");

  await server.stop("SIGKILL");
  pane.print(" and after a crash");
  await server.start();
  await shows(page, "and after a crash");
  // The client that the crash left is cleared away while the page attaches anew.
  await expect.poll(() => clientsOf(sandbox)).toHaveLength(1);
  await setHidden(page, true);
  await expect.poll(() => sandbox.tmux("list-clients")).toContain("ignore-size");
  await setHidden(page, false);
  await expect.poll(() => sandbox.tmux("list-clients")).not.toContain("ignore-size");
  await page.keyboard.type("e");
  await pane.gets("e");
  expect(await clientsOf(sandbox)).toHaveLength(1);
});

test("a switch that is lost with the link is made again, and one that arrived is not", async () => {
  const [{ sandbox, server, front, launchRecorder }, browser] = await Promise.all([
    startTerminals(),
    startBrowser(),
  ]);
  const [left, right] = [await launchRecorder(), await launchRecorder()];
  await sandbox.tmux("join-pane", "-h", "-s", right.id, "-t", left.id);
  const page = await browser.paired(server, "full", "desktop");
  const desk = deskIn(page);
  async function comeBackAndType(key: string) {
    front.set("down");
    await desk.focusedSplit.locator(".terminal-screen.old").waitFor();
    front.set("up");
    await desk.focusedSplit.locator(".terminal-screen:not(.old)").waitFor();
    await page.keyboard.type(key);
  }
  for (const [at, pane] of [left, right].entries()) {
    await desk.sidebar.locator(".session-row").nth(at).click();
    await sees(desk.focusedSplit, "│");
    await page.keyboard.type("a");
    await pane.gets("a");
  }

  front.set("silent");
  await desk.press("Alt+Digit1", "b");
  await comeBackAndType("c");
  await left.gets("c");

  await sandbox.tmux("select-pane", "-t", right.id);
  await comeBackAndType("d");
  await right.gets("d");
});

test("a device that owes its passkey sees a picture, and gets its keys back with the passkey", async () => {
  const [{ sandbox, server, launchRecorder }, browser] = await Promise.all([
    startTerminals(),
    startBrowser(),
  ]);
  const [pane, page] = await Promise.all([launchRecorder(), browser.open("phone")]);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("WebAuthn.enable");
  await devTools.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  const home = `http://localhost:${server.port}`;
  await pairByLink(page, `${home}/pair#${(await server.invite()).code}`, "Phone");
  await page.goto(`${home}/settings`);
  await button(page, "Add a passkey").click();
  await sees(page, "unlocks this device");
  await page.context().clearCookies({ name: "pocketdeck_proof" });

  await page.goto(`${home}/sessions/${pane.sessionId}/terminal`);
  await sees(page.getByRole("region", { name: "Current screen" }), "ready");
  expect(await clientsOf(sandbox)).toEqual([]);
  await checkScreen(page, "terminal-phone-passkey");
  await button(page, "Use passkey").tap();
  await shows(page, "ready");
  await button(page, "Enter").tap();
  await pane.gets("\r");
});
