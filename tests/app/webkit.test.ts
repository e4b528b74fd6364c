import { Key } from "selenium-webdriver";
import { expect, test } from "vitest";
import { startWithClaude } from "../support/asking.ts";
import { bash } from "../support/model.ts";
import { startWebKit } from "../support/webkit.ts";

test("WebKit pairs, answers a card and a reply, reads the conversation and types in the terminal", async () => {
  const { sandbox, server, model, pane, play, state, made } = await startWithClaude();
  const { driver, find, press, textOf } = await startWebKit(sandbox);
  const shows = (selector: string, text: string) => expect.poll(() => textOf(selector)).toContain(text);
  await driver.manage().window().setRect({ width: 500, height: 900 });

  await driver.get((await server.invite()).url);
  await press("Pair this device");
  await find("nav[aria-label=Main]");

  await play(bash("touch approved"), { text: "It is **made**. Shall I keep it?" });
  await driver.get(`${server.url}/inbox`);
  await shows("article pre", "touch approved");
  expect(made("approved")).toBe(false);
  await press("Allow");
  await expect.poll(() => made("approved")).toBe(true);

  await shows("article strong", "made");
  // WebDriver would miss a button that moves as the answered card leaves.
  await expect.poll(() => textOf("article.ended")).toBe("");
  model.script("네, keep it", { text: "It stays." });
  await (await find("textarea[aria-label='Your answer']")).sendKeys("네, keep it");
  await press("Send");
  await shows("article", "It stays.");

  const { id } = await state("idle");
  await driver.get(`${server.url}/sessions/${id}`);
  await press("Conversation");
  await expect
    .poll(() => textOf("[aria-label=Conversation]"))
    .toMatch(/touch approved.*Shall I keep it\?.*네, keep it.*It stays\./s);

  await driver.manage().window().setRect({ width: 1200, height: 900 });
  await press("Terminal");
  await find(".terminal-screen:not(.old) .xterm-screen");
  model.script("Typed in WebKit", { text: "The keys came through." });
  await (await find(".xterm-screen")).click();
  await driver.actions().sendKeys("Typed in WebKit").perform();
  await pane.sees("Typed in WebKit");
  await driver.actions().sendKeys(Key.ENTER).perform();
  await pane.sees("The keys came through.");
  // Text that WebGL draws cannot be read, so the terminal is made to fall back to the DOM.
  await driver.executeScript(() =>
    document
      .querySelector<HTMLCanvasElement>(".xterm-screen > canvas:not([class])")
      ?.getContext("webgl2")
      .getExtension("WEBGL_lose_context")
      .loseContext(),
  );
  await shows(".xterm-rows", "The keys came through.");
});
