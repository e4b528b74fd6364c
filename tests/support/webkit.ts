import { spawn } from "node:child_process";
import { once } from "node:events";
import { Builder, By, type WebDriver, type WebElement } from "selenium-webdriver";
import { findTool } from "../../scripts/test-tools.mjs";
import { sparePort } from "./port.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./wait.ts";

const IS_MAC = process.platform === "darwin";

/** WebKitGTK needs a display and a session bus, and gets its own of each. Safari needs the login's. */
function spawnDriver(sandbox: Sandbox, port: number) {
  const driver = [findTool("webkit"), `--port=${port}`];
  const [file, ...args] = IS_MAC
    ? driver
    : ["xvfb-run", "--auto-servernum", "dbus-run-session", "--", ...driver];
  const gtk = { NO_AT_BRIDGE: "1", GTK_A11Y: "none", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const env = IS_MAC ? process.env : { ...sandbox.env, ...gtk };
  return spawn(file, args, { env, detached: true, stdio: "ignore" });
}

async function startDriver(sandbox: Sandbox): Promise<WebDriver> {
  const port = await sparePort();
  const child = spawnDriver(sandbox, port);
  const exited = once(child, "exit");
  sandbox.onDispose(async () => {
    // Xvfb removes its lock file only if it is asked to end.
    if (child.exitCode === null) process.kill(-child.pid, "SIGTERM");
    await exited;
  });
  const url = `http://127.0.0.1:${port}`;
  await until(async () => (await fetch(`${url}/status`)).ok);
  const browserName = IS_MAC ? "safari" : "MiniBrowser";
  const driver = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(url)
    .withCapabilities({ browserName })
    .build();
  sandbox.onDispose(() => driver.quit().catch(() => {}));
  return driver;
}

/** A window of real WebKit, over WebDriver: Safari on a Mac, and WebKitGTK on Linux. */
export async function startWebKit(sandbox: Sandbox) {
  const driver = await startDriver(sandbox);

  /** Waits for an element that is on show. */
  const find = (locator: By): Promise<WebElement> =>
    until(async () => {
      for (const element of await driver.findElements(locator))
        if (await element.isDisplayed()) return element;
      throw new Error(`No ${locator} in:\n${await textOf("body")}`);
    });

  const textOf = (selector: string): Promise<string> =>
    driver.executeScript(
      (css: string) =>
        [...document.querySelectorAll(css)]
          .map((one) => one.textContent.replaceAll("\u00a0", " "))
          .join("\n"),
      selector,
    );

  return {
    driver,
    textOf,
    find: (selector: string) => find(By.css(selector)),
    /** Presses a button once it takes presses: a card's are held for a moment. */
    async press(name: string) {
      const ready = "not(@disabled) and not(@aria-disabled='true')";
      await (
        await find(By.xpath(`//button[${ready}][normalize-space()='${name}' or @aria-label='${name}']`))
      ).click();
    },
  };
}
