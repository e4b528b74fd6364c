import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sees } from "../../support/browser.ts";
import { startDesk } from "./desk.ts";

const ALT = 1;

test("shortcuts go by the physical key, never reach the terminal, and can be moved or freed", async () => {
  const { page, desk, fleet } = await startDesk("alpha", "beta", "한글");
  const devTools = await page.context().newCDPSession(page);
  const key = (type: "keyDown" | "keyUp", more: object) =>
    devTools.send("Input.dispatchKeyEvent", { type, modifiers: ALT, ...more });
  /** All that the pane's program has been sent, as its terminal echoes it. */
  async function received(at: number) {
    await page.keyboard.type("end");
    return (await fleet[at].pane.sees("end")).trim().split("\n").slice(1).join("\n");
  }

  await desk.press("Alt+Digit1");
  await desk.typesIn("alpha");
  // What a Mac sends for ⌥2, and for ⌥D with a Korean layout.
  await key("keyDown", { code: "Digit2", key: "™", text: "™" });
  await desk.typesIn("beta");
  await key("keyDown", { code: "KeyD", key: "ㅇ", text: "ㅇ", windowsVirtualKeyCode: 229 });
  await expect.poll(desk.splits).toEqual(["beta", "alpha"]);
  await desk.press("Alt+KeyW");
  await desk.typesIn("beta");
  // ⌥N begins an accent, even though the key is cancelled.
  await key("keyDown", { code: "KeyN", key: "Dead", windowsVirtualKeyCode: 229 });
  await devTools.send("Input.imeSetComposition", { text: "˜", selectionStart: 1, selectionEnd: 1 });
  await key("keyUp", { code: "KeyN", key: "Dead" });
  expect(await page.getByLabel("Folder on your Mac").inputValue()).toBe("");
  await desk.press("Escape");
  await desk.typesIn("beta");
  await desk.press("Alt+KeyY", "Alt+KeyX", "Alt+KeyJ", "Alt+Equal", "Alt+Minus", "Alt+Digit9", "Alt+KeyS");
  await desk.press("Alt+KeyQ");
  await sees(page, "End this session?");
  await desk.press("Escape");
  await desk.typesIn("beta");
  expect(await received(1)).toBe("end");
  await desk.press("Alt+BracketLeft");
  await desk.typesIn("alpha");
  expect(await received(0)).toBe("end");

  await desk.press("Alt+Slash");
  const shortcut = (label: string) => page.getByRole("dialog").getByRole("button", { name: label });
  await shortcut("Split right").click();
  await desk.press("Backspace");
  await shortcut("Show or leave the board").click();
  await desk.press("KeyB", "Alt+KeyQ");
  await sees(page, "It was taken from “End session”.");
  await page.reload();
  await desk.typesIn("alpha");
  await desk.palette("한");
  await desk.typesIn("한글");
  await desk.press("Alt+KeyD", "Alt+KeyA");
  expect(await received(2)).toBe("^[d^[aend");
  await desk.press("Meta+KeyK");
  expect(await page.getByRole("option", { name: "leave the board" }).innerText()).toContain("Alt+Q");
  await desk.press("Meta+KeyK", "Alt+KeyQ");
  await page.waitForURL(/\/board$/);
});

test("on a Mac, a character that the layout types with Option is typed, not taken for a shortcut", async () => {
  const { page, desk, fleet } = await startDesk("alpha", "beta");
  await page.addInitScript('Object.defineProperty(navigator, "userAgent", { value: "Macintosh" })');
  await page.reload();
  await desk.row("alpha").click();
  await desk.typesIn("alpha");
  const devTools = await page.context().newCDPSession(page);
  // ⌥2 on a Spanish layout.
  await devTools.send("Input.dispatchKeyEvent", {
    type: "keyDown",
    modifiers: ALT,
    code: "Digit2",
    key: "@",
    text: "@",
  });
  await page.keyboard.type("end");
  await fleet[0].pane.sees("@end");
});

test("a key that follows a switch before the next frame reaches the pane that was switched to", async () => {
  const { page, desk, fleet, sandbox } = await startDesk("alpha", "beta");
  const [alpha, beta] = fleet.map(({ pane }) => pane);
  await sandbox.tmux("join-pane", "-h", "-s", beta.id, "-t", alpha.id);
  await desk.press("Alt+Digit1");
  await desk.typesIn("alpha");
  await desk.press("Alt+Digit2");
  await sees(desk.focusedSplit, "Screen of alpha");
  await desk.typesIn("beta");
  await page.keyboard.type("1");
  await beta.sees("1");

  await page.evaluate("requestAnimationFrame = () => 0");
  await desk.press("Alt+Digit1", "2");
  await alpha.sees("2");
  await desk.press("Alt+Digit2", "3");
  await beta.sees("13");
});

test("a program hears that a switch took the focus, unless it came straight back", async () => {
  const { page, desk, fleet, sandbox } = await startDesk("alpha", "beta");
  const alpha = fleet[0].pane;
  await sandbox.tmux("set-option", "-s", "focus-events", "on");
  appendFileSync(await sandbox.tmux("display", "-p", "-t", alpha.id, "#{pane_tty}"), "\x1b[?1004h");
  const heard = async () => (await sandbox.tmux("capture-pane", "-p", "-t", alpha.id)).trim();
  await desk.press("Alt+Digit1");
  await desk.typesIn("alpha");
  await expect.poll(heard).toMatch(/\^\[\[I$/);
  await desk.press("Alt+Digit2");
  await desk.typesIn("beta");
  await expect.poll(heard).toMatch(/\^\[\[O$/);
  await desk.press("Alt+Digit1");
  await expect.poll(heard).toMatch(/\^\[\[I$/);

  const before = await heard();
  await page.evaluate("requestAnimationFrame = () => 0");
  await desk.press("Alt+Digit2", "Alt+Digit1", "x");
  await expect.poll(heard).toBe(`${before}x`);
  await desk.press("y");
  await expect.poll(heard).toBe(`${before}xy`);
});

test.for(["tab", "split"])(
  "a syllable being composed at a switch of %s stays with its session",
  async (kind) => {
    const { page, desk, fleet } = await startDesk("alpha", "beta");
    const [alpha, beta] = fleet.map(({ pane }) => pane);
    await desk.press("Alt+Digit2");
    await desk.typesIn("beta");
    if (kind === "split") await desk.press("Alt+KeyD");
    await desk.press("Alt+Digit1");
    await desk.typesIn("alpha");
    expect(await desk.splits()).toEqual(kind === "split" ? ["beta", "alpha"] : ["alpha"]);
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Input.imeSetComposition", { text: "한", selectionStart: 1, selectionEnd: 1 });
    await desk.press("Alt+Digit2");
    await desk.typesIn("beta");
    await desk.press("b", "Alt+Digit1", "a");
    await alpha.sees("alpha\n한a");
    await beta.sees("beta\nb");
  },
);

test("text that comes after a switch leaves a zoomed window on the session switched to", async () => {
  const { desk, fleet, sandbox } = await startDesk("alpha", "beta");
  const [alpha, beta] = fleet.map(({ pane }) => pane);
  const shown = () => desk.focusedSplit.locator(".xterm-rows").innerText();
  await sandbox.tmux("join-pane", "-h", "-s", beta.id, "-t", alpha.id);
  await sandbox.tmux("resize-pane", "-Z", "-t", alpha.id);
  await desk.press("Alt+Digit1");
  await expect.poll(shown).toMatch(/^Screen of alpha/);
  const left = await desk.focusedSplit.locator(".xterm textarea").elementHandle();
  await desk.press("Alt+Digit2");
  await expect.poll(shown).toMatch(/^Screen of beta/);
  await left?.evaluate((field) =>
    field.dispatchEvent(new InputEvent("input", { inputType: "insertText", data: "한" })),
  );
  await alpha.sees("alpha\n한");
  await expect.poll(() => sandbox.tmux("display", "-p", "-t", beta.id, "#{pane_active}")).toBe("1");
  await expect.poll(shown).toMatch(/^Screen of beta/);
});
