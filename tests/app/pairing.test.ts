import { expect, test } from "vitest";
import {
  accessibilityProblems,
  button,
  checkScreen,
  openTab,
  sees,
  startBrowser,
} from "../support/browser.ts";
import { testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";

test("a phone pairs by link, invites a tablet by typed code, renames it and revokes it", async () => {
  const [server, browser] = await Promise.all([startServer(await testSandbox()), startBrowser()]);
  const { url, code } = await server.invite();

  // A link preview that runs scripts does not spend the code.
  const preview = await browser.open("desktop");
  await preview.goto(url);
  await button(preview, "Pair this device").waitFor();
  await checkScreen(preview, "pair-desktop");
  await preview.close();

  const phone = await browser.open();
  await phone.goto(url);
  expect(await phone.getByLabel("Pairing code").inputValue()).toBe(code);
  expect(phone.url()).toBe(`${server.url}/pair`);
  await checkScreen(phone, "pair");
  await button(phone, "Pair this device").tap();
  await sees(phone, "Add pocketdeck to your Home Screen");
  await checkScreen(phone, "walk-through");

  await phone.goto((await server.invite("view")).url);
  await sees(phone, "Already paired as iPhone");
  await checkScreen(phone, "already-paired");
  await phone.getByRole("link", { name: "Open pocketdeck" }).tap();
  await openTab(phone, "Settings");
  await button(phone, "Pair another device").tap();
  await phone.getByLabel("View only").check();
  await checkScreen(phone, "invite-role");
  await button(phone, "Show the code").tap();
  const invited = await phone.getByText(/^\w{4}-\w{4}$/).innerText();
  await checkScreen(phone, "invite-code");

  const tablet = await browser.open("tablet");
  await tablet.goto(`${server.url}/settings`);
  await tablet.getByLabel("Pairing code").fill(code);
  await button(tablet, "Pair this device").tap();
  await sees(tablet, "wrong, used or expired");
  await tablet.getByLabel("Pairing code").fill(` ${invited.toLowerCase().replace("-", " ")} `);
  await button(tablet, "Pair this device").tap();
  await sees(tablet, "View only");
  expect(await tablet.getByText("Paired devices").count()).toBe(0);
  await checkScreen(tablet, "settings-tablet");
  await sees(phone, "its code is used up");
  expect(await phone.getByText(invited).count()).toBe(0);
  await checkScreen(phone, "invite-used");
  await button(phone, "Close").tap();

  await button(phone, "Rename iPad").tap();
  const name = phone.getByLabel("Name", { exact: true });
  await name.fill("거실 ");
  const input = await phone.context().newCDPSession(phone);
  await input.send("Input.imeSetComposition", { text: "한", selectionStart: 1, selectionEnd: 1 });
  await phone.keyboard.press("Enter");
  await input.send("Input.insertText", { text: "한글" });
  await phone.keyboard.press("Enter");
  await button(phone, "Revoke 거실 한글").tap();
  await checkScreen(phone, "revoke");
  await button(phone, "Revoke").tap();
  await sees(tablet, "Pair with your Mac");

  await button(phone, "Unpair").tap();
  await button(phone.getByRole("dialog"), "Unpair").tap();
  await sees(phone, "Pair with your Mac");
  await phone.reload();
  await sees(phone, "Pair with your Mac");
});

test("the checks can fail: a CSP violation and an unnamed button are both seen", async () => {
  const [server, browser] = await Promise.all([startServer(await testSandbox()), startBrowser()]);
  const page = await browser.open();
  await page.goto(server.url);
  await sees(page, "Pair with your Mac");
  await page.evaluate(() => {
    document.body.appendChild(document.createElement("button"));
    document.body.appendChild(document.createElement("script")).text = "window.ran = true";
  });
  expect((await accessibilityProblems(page)).join()).toContain("button-name");
  expect(browser.problems.splice(0).join()).toContain("Content Security Policy");
});
