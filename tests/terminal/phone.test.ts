import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, sees, setHidden, startBrowser } from "../support/browser.ts";
import { until } from "../support/wait.ts";
import { ESC, openTerminal, shows, sitDown, startTerminals } from "./support.ts";
import { fingersOn, raiseKeyboard } from "./touch.ts";

async function startPhone() {
  const [deck, browser] = await Promise.all([startTerminals(), startBrowser()]);
  const [pane, page] = await Promise.all([
    deck.launchRecorder(),
    browser.paired(deck.server, "full", "phone"),
  ]);
  const desk = await sitDown(deck.sandbox, ["-t", pane.id]);
  await openTerminal(page, pane.sessionId, "ready");
  const grid = () => page.locator(".xterm-screen").boundingBox();
  return { ...deck, pane, page, desk, grid, fingers: await fingersOn(page) };
}

test("the key row sends each key, repeats arrows, holds Ctrl, and drives vim", async () => {
  const { pane, page, fingers, launch, sandbox } = await startPhone();
  const keys = {
    Esc: ESC,
    Tab: "\t",
    "Shift+Tab": `${ESC}[Z`,
    Up: `${ESC}[A`,
    Down: `${ESC}[B`,
    Right: `${ESC}[C`,
    Left: `${ESC}[D`,
    Enter: "\r",
    "Ctrl-C": "\x03",
  };
  for (const [name, bytes] of Object.entries(keys)) {
    const { width, height } = await button(page, name).boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
    await button(page, name).tap();
    await pane.gets(bytes);
  }
  await button(page, "Ctrl").tap();
  await page.keyboard.insertText("r");
  await button(page, "Ctrl").tap();
  await button(page, "Left").tap();
  await button(page, "Left").tap();
  await pane.gets(`\x12${ESC}[1;5D${ESC}[D`);
  const down = await button(page, "Down").boundingBox();
  await fingers.holdUntil([down.x + 20, down.y + 20], () => until(() => pane.received().length >= 12));
  await button(page, "Tab").tap();
  await pane.gets(new RegExp(`^(${ESC}\\[B){4,}\t$`));

  const file = join(sandbox.project, "note.txt");
  await openTerminal(page, (await launch("vim", "-u", "NONE", "-N", "-n", file)).sessionId, "note.txt");
  await button(page, "Type into the terminal").tap();
  await page.keyboard.type("i");
  const devTools = await page.context().newCDPSession(page);
  for (const text of ["ㅎ", "하", "한"]) {
    await devTools.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  }
  await devTools.send("Input.insertText", { text: "한" });
  await button(page, "Esc").tap();
  await page.keyboard.type(":w\n");
  await expect.poll(() => readFileSync(file, "utf8")).toBe("한\n");
});

test("a phone fits, pinches and pans the desk's size, and changes it only when asked", async () => {
  const { pane, page, desk, grid, fingers } = await startPhone();
  await expect.poll(async () => (await grid()).width).toBeLessThanOrEqual(393);
  const whole = await grid();
  await fingers.move(
    [40, 60, 80, 160].map((gap) => [
      [150, 100],
      [150 + gap, 100],
    ]),
  );
  await expect.poll(async () => (await grid()).width / whole.width).toBeCloseTo(4, 1);
  const { x } = await grid();
  await fingers.move([300, 250, 200].map((across) => [[across, 200]]));
  await expect.poll(async () => (await grid()).x).toBeCloseTo(x - 100, 0);
  await page.setViewportSize({ width: 852, height: 393 });
  await page.setViewportSize({ width: 393, height: 852 });
  expect([await pane.size(), pane.received()]).toEqual(["200x50", ""]);

  const fitButton = button(page, "Fit to this device");
  async function fitHere() {
    await fitButton.tap();
    await expect.poll(pane.size).toMatch(/^5\dx\d\d$/);
    await expect.poll(() => fitButton.getAttribute("aria-pressed")).toBe("true");
  }
  await fitHere();
  desk.write("k");
  await expect.poll(() => fitButton.getAttribute("aria-pressed")).toBe("false");
  expect(await pane.size()).toBe("200x50");
  await fitHere();
  await setHidden(page, true);
  await expect.poll(pane.size).toBe("200x50");
});

test("a flick scrolls on, and a hold selects text", async () => {
  const { pane, page, fingers } = await startPhone();
  for (let line = 1; line <= 100; line++) pane.print(`line ${line}.\r\n`);
  await shows(page, "line 100.");
  await fingers.holdUntil([200, 200], () => page.getByRole("region", { name: "History" }).waitFor());
  await page.getByText("line 3.", { exact: true }).selectText();
  expect(await page.evaluate(() => String(getSelection()))).toBe("line 3.");
  await checkScreen(page, "terminal-phone-history");
  await button(page, "Done").tap();
  const swipe = [100, 120, 140, 160].map((down) => [[200, down]]) as never;
  await fingers.move(swipe);
  await sees(page, "line 3.");
  await button(page, "Done").tap();

  pane.print(`${ESC}[?1000h${ESC}[?1006hmouse`);
  await shows(page, "mouse");
  async function wheelReports(flick: boolean, atLeast: number) {
    await fingers.move(swipe, { flick });
    await expect.poll(() => pane.received().split("[<64;").length).toBeGreaterThan(atLeast);
  }
  await wheelReports(false, 1);
  await button(page, "Tab").tap();
  const dragged = (await pane.gets(/\t$/)).split("[<64;").length;
  // With no momentum, the same swipe would give the same number, or one more.
  await wheelReports(true, dragged + 1);
});

test("the keyboard covers neither the input nor the last line", async () => {
  const { pane, page, grid } = await startPhone();
  await button(page, "Fit to this device").tap();
  await expect.poll(pane.size).toMatch(/^5\d/);
  const bottomOf = (box: { y: number; height: number }) => box.y + box.height;
  for (const opener of [page.getByLabel("Prompt"), button(page, "Type into the terminal")]) {
    await raiseKeyboard(page, 0);
    await opener.tap();
    await raiseKeyboard(page, 340);
    await expect.poll(async () => bottomOf(await opener.boundingBox())).toBeLessThanOrEqual(852 - 340);
    const { y: keysTop } = await button(page, "Esc").boundingBox();
    await expect.poll(async () => bottomOf(await grid())).toBeLessThanOrEqual(keysTop);
  }
});
