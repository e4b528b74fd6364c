import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_PASTE_BYTES } from "../../shared/terminal/limits.ts";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { until } from "../support/wait.ts";
import { cellAt, clientsOf, ESC, openTerminal, shows, startTerminals, textOn } from "./support.ts";

async function startDesk(options?: { tmuxConf: string }) {
  const [deck, browser] = await Promise.all([startTerminals(options), startBrowser()]);
  const [pane, page] = await Promise.all([
    deck.launchRecorder(),
    browser.paired(deck.server, "full", "desktop"),
  ]);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await openTerminal(page, pane.sessionId, "ready");
  const clientSize = () => deck.sandbox.tmux("list-clients", "-F", "#{client_width}x#{client_height}");
  return {
    ...deck,
    pane,
    page,
    clientSize,
    cell: async (column: number, row: number) => cellAt(page, await clientSize(), column, row),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    async paste(text: string) {
      await page.evaluate((value) => navigator.clipboard.writeText(value), text);
      await page.keyboard.press(process.platform === "darwin" ? "Meta+V" : "Control+Shift+V");
    },
  };
}

test("every key, composition and paste arrives once and unchanged", async () => {
  // With this escape-time, an Esc that tmux waited on would outlast the test.
  const { pane, page, paste } = await startDesk({ tmuxConf: "set -s escape-time 600000" });
  const keys = {
    Escape: ESC,
    ArrowUp: `${ESC}[A`,
    ArrowLeft: `${ESC}[D`,
    "Control+ArrowRight": `${ESC}[1;5C`,
    "Alt+ArrowLeft": `${ESC}[1;3D`,
    Tab: "\t",
    "Shift+Tab": `${ESC}[Z`,
    Enter: "\r",
    "Shift+Enter": "\r",
    Backspace: "\x7f",
    "Alt+Backspace": `${ESC}\x7f`,
    "Control+c": "\x03",
    "Control+r": "\x12",
    "Control+/": "\x1f",
    "Control+Space": "\0",
    "Alt+b": `${ESC}b`,
    F5: `${ESC}[15~`,
    ";": ";",
  };
  for (const [key, bytes] of Object.entries(keys)) {
    await page.keyboard.press(key);
    await pane.gets(bytes);
  }

  const devTools = await page.context().newCDPSession(page);
  for (const steps of [
    ["ㅎ", "하", "한"],
    ["ㄱ", "그", "글"],
    ["に", "にほん", "日本"],
  ]) {
    for (const text of steps) {
      await devTools.send("Input.imeSetComposition", {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    }
    await devTools.send("Input.insertText", { text: steps.at(-1) });
    await pane.gets(steps.at(-1));
  }
  await page.keyboard.insertText("👩‍💻");
  await pane.gets("👩‍💻");

  pane.print(`${ESC}[?2004hbracketed`);
  await shows(page, "bracketed");
  await paste(`one\r\ntwo${ESC}[201~\nthree`);
  await pane.gets(`${ESC}[200~one\rtwo[201~\rthree${ESC}[201~`);
  const long = "한글 paste; 0123456789\r".repeat(5000);
  await paste(long.replaceAll("\r", "\n"));
  await pane.gets(`${ESC}[200~${long}${ESC}[201~`);
  await paste("x".repeat(MAX_PASTE_BYTES + 1));
  await sees(page, "so it was not pasted");
  await page.keyboard.press("z");
  await pane.gets("z");
});

test("output keeps its colours and wide characters, and a resize reaches the program", async () => {
  const { pane, page, launch, sandbox, clientSize } = await startDesk();
  for (const byte of Buffer.from("한글 日本 🙂 end\r\n")) pane.print(Buffer.of(byte));
  pane.print(`${ESC}[38;2;12;200;99mgreen${ESC}[0m`);
  await shows(page, "한글 日本 🙂 end");
  const colour = () => page.getByText("green").evaluate((span) => getComputedStyle(span).color);
  await expect.poll(colour).toBe("rgb(12, 200, 99)");

  const file = join(sandbox.project, "note.txt");
  const vim = await launch("vim", "-u", "NONE", "-N", "-n", file);
  await openTerminal(page, vim.sessionId, "~");
  await until(async () => (await clientsOf(sandbox)).length === 1);
  const before = await clientSize();
  await page.setViewportSize({ width: 1100, height: 600 });
  await until(async () => (await clientSize()) !== before);
  const [columns, rows] = (await clientSize()).split("x").map(Number);
  await expect.poll(vim.size).toBe(`${columns}x${rows - 1}`);
  // tmux passes a size that soon follows another on to the program a moment later.
  const tty = await vim.format("#{pane_tty}");
  const ttySize = async () => (await sandbox.run("sh", ["-c", 'stty size <"$0"', tty])).stdout;
  await expect.poll(ttySize).toBe(`${rows - 1} ${columns}\n`);
  await page.keyboard.type("i한글 ");
  await page.keyboard.press("Control+r");
  await page.keyboard.type("=&columns\n");
  await page.keyboard.press("Escape");
  await page.keyboard.type(":w\n");
  await expect.poll(() => readFileSync(file, "utf8")).toBe(`한글 ${columns}\n`);
  await shows(page, "written");
  const trimmed = (text: string) =>
    text
      .split("\n")
      .slice(0, rows - 1)
      .map((row) => row.trimEnd());
  expect(trimmed(await textOn(page))).toEqual(trimmed(await vim.screen()));
  await checkScreen(page, "terminal-desktop-vim");
  await page.keyboard.type(":q\n");
  await sees(page, "This session has no terminal");
});

test("the wheel, links and drag-to-copy all work while the program has the mouse", async () => {
  const { pane, page, cell, clipboard, server } = await startDesk({
    tmuxConf: "set -g allow-passthrough on",
  });
  const throughTmux = (text: string) => `${ESC}Ptmux;${text.replaceAll(ESC, ESC + ESC)}${ESC}\\`;
  const link = (row: number, address: string, text: string) =>
    throughTmux(`${ESC}7${ESC}[${row};1H${ESC}]8;;${address}\x07${text}${ESC}]8;;\x07${ESC}8`);
  pane.print(`${ESC}[?1003h${ESC}[?1006hcopy these words\r\n${server.url}/api/health?plain\r\n`);
  await shows(page, "?plain");

  await page.mouse.click(...(await cell(30, 10)));
  await pane.gets(`${ESC}[<0;30;10M${ESC}[<0;30;10m`);
  await page.mouse.wheel(0, -35);
  await pane.gets(`${ESC}[<64;30;10M`);
  await page.mouse.wheel(0, 35);
  await pane.gets(`${ESC}[<65;30;10M`);

  await page.mouse.move(...(await cell(6, 2)));
  await page.mouse.down();
  await page.mouse.move(...(await cell(17, 2)), { steps: 3 });
  const shade = 'getComputedStyle(document.querySelector(".xterm-selection div")).backgroundColor';
  await expect.poll(() => page.evaluate(shade)).toBe("rgb(46, 66, 98)");
  const rules = "document.adoptedStyleSheets.flatMap((s) => [...s.cssRules]).map((r) => r.cssText).join()";
  expect(await page.evaluate(rules)).not.toContain(".focus ");
  await page.mouse.up();
  await expect.poll(clipboard).toBe("these words");

  async function follow(row: number) {
    await page.mouse.move(...(await cell(3, row)));
    await page.locator(".xterm[title]").waitFor();
    const [opened] = await Promise.all([
      page.context().waitForEvent("page"),
      page.mouse.click(...(await cell(3, row))),
    ]);
    await opened.waitForURL(/health/);
    await opened.close();
    return opened.url();
  }
  expect(await follow(3)).toBe(`${server.url}/api/health?plain`);
  await until(async () => {
    pane.print(
      link(6, `${server.url}/api/health?named`, "a named link") + link(8, "javascript:alert(1)", "a script"),
    );
    return (await textOn(page)).includes("a script");
  });
  expect(await follow(6)).toBe(`${server.url}/api/health?named`);
  await page.mouse.click(...(await cell(3, 8)));
  await pane.gets(`${ESC}[<0;3;8M${ESC}[<0;3;8m`);
  expect(page.context().pages()).toHaveLength(1);

  await page.keyboard.down("Alt");
  await page.mouse.down();
  await page.mouse.move(...(await cell(9, 8)));
  await page.mouse.up();
  await page.keyboard.up("Alt");
  await pane.gets(`${ESC}[<0;3;8M${ESC}[<32;9;8M${ESC}[<0;9;8m`);

  pane.print(`${throughTmux(`${ESC}]52;c;?\x07${ESC}[c${ESC}[>c${ESC}[6n${ESC}]11;?\x07${ESC}[?1$p`)}asked`);
  await shows(page, "asked");
  await page.keyboard.press("z");
  await pane.gets("z");
});

test("history is scrolled and searched on this page only, and programs and drops reach the outside", async () => {
  const { pane, page, cell, clipboard, sandbox } = await startDesk();
  pane.print(`${ESC}]52;c;${Buffer.from("from the program 한").toString("base64")}\x07`);
  await expect.poll(clipboard).toBe("from the program 한");

  for (let line = 1; line <= 300; line++) pane.print(`${ESC}[3${line % 8}mline ${line}.${ESC}[m\r\n`);
  await shows(page, "line 300.");
  await page.mouse.move(...(await cell(5, 5)));
  await page.mouse.wheel(0, -120);
  await page.getByRole("searchbox").fill("LINE 7.");
  await sees(page, "1 of 1");
  const current = page.locator(".scrollback [aria-current]");
  expect(await current.textContent()).toBe("line 7.");
  expect((await current.boundingBox()).y).toBeGreaterThan(0);
  await page.getByRole("searchbox").fill("line 25");
  await page.keyboard.press("Enter");
  await sees(page, "10 of 11");
  expect(await pane.format("#{pane_in_mode}")).toBe("0");
  await checkScreen(page, "terminal-desktop-history");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Shift+F");
  await button(page, "Done").click();
  await page.keyboard.press("z");
  await pane.gets("z");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["picture"], "../화면 $(x).png"));
    return transfer;
  });
  await page.locator(".xterm").dispatchEvent("drop", { dataTransfer });
  const path = (await pane.gets(/\.png $/)).trim();
  expect(path.startsWith(join(sandbox.dataDir, "uploads/"))).toBe(true);
  expect(readFileSync(path, "utf8")).toBe("picture");
});

test("WebGL draws where there is a graphics card, and the DOM takes over if it is lost", async () => {
  const { pane, page } = await startDesk();
  // Passes the software renderer off as a card.
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    const { getExtension } = WebGL2RenderingContext.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false });
    };
    WebGL2RenderingContext.prototype.getExtension = function (name) {
      return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
    };
  });
  await page.reload();
  const canvas = page.locator(".xterm-screen > canvas:not([class])");
  await canvas.waitFor();
  await page.locator(".terminal-screen:not(.old)").waitFor();
  await page.keyboard.press("z");
  await pane.gets("z");
  expect(await textOn(page)).toBe("");
  await checkScreen(page, "terminal-desktop-webgl");
  await canvas.evaluate((own: HTMLCanvasElement) =>
    own.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(),
  );
  await shows(page, "ready");
});
