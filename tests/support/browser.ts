import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type BrowserContextOptions, chromium, devices, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { findTool } from "../../scripts/test-tools.mjs";
import type { Role } from "../../shared/platform/roles.ts";
import type { Server } from "./server.ts";
import { until } from "./wait.ts";

export const SIZES = {
  phone: { ...devices["iPhone 15"], viewport: { width: 393, height: 852 }, deviceScaleFactor: 2 },
  tablet: { ...devices["iPad Pro 11"], deviceScaleFactor: 1 },
  desktop: { viewport: { width: 1280, height: 800 } },
} satisfies Record<string, BrowserContextOptions>;

// Chromium logs each refused or failed request, which the app is there to handle.
const NETWORK_NOISE = /^Failed to load resource|^WebSocket connection to/;

const DISABLED_FEATURES = [
  // Each of these starts a renderer for every window, which doubles the cost of a page.
  "InitialWebUI",
  "SpareRendererForSitePerProcess",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
  "WebUIReloadButton",
  // This list replaces Playwright's own, so it repeats the ones that bear on these tests.
  "AimEnabled",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "MediaRouter",
  "OptimizationHints",
  "PaintHolding",
];

/** Chromium, reaching loopback only. It accepts the TLS proxy's certificate, for workers too. */
export function launchChromium(args: string[] = []) {
  const executablePath = findTool("chromium");
  if (!executablePath) throw new Error("Chromium was not found. Install it, or put it on the PATH.");
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
  const disabled = `--disable-features=${DISABLED_FEATURES}`;
  return chromium.launch({
    executablePath,
    args: ["--ignore-certificate-errors", loopbackOnly, disabled, ...args],
  });
}

/**
 * A browser for one test, which fails on any console error, uncaught error or CSP violation.
 * Push and the offline shell need `serviceWorker`. It is off otherwise, because filling its cache
 * costs more than most tests do.
 */
export async function startBrowser({ serviceWorker = false } = {}) {
  const browser = await launchChromium(["--disable-gpu"]);
  const serviceWorkers = serviceWorker ? "allow" : "block";
  const problems: string[] = [];
  onTestFinished(async () => {
    await browser.close();
    expect(problems).toEqual([]);
  });

  /** A device of its own, with no cookie yet. `installed` is as if opened from the Home Screen. */
  async function open(size: keyof typeof SIZES = "phone", { installed = false } = {}): Promise<Page> {
    const context = await browser.newContext({ ...SIZES[size], reducedMotion: "reduce", serviceWorkers });
    context.setDefaultTimeout(30_000);
    context.on("weberror", (error) => problems.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (message.type() === "error" && !NETWORK_NOISE.test(message.text())) problems.push(message.text());
    });
    if (installed) await context.addInitScript("navigator.standalone = true");
    return context.newPage();
  }

  async function paired(server: Server, role: Role = "full", size: keyof typeof SIZES = "phone") {
    const page = await open(size);
    await pairByLink(page, (await server.invite(role)).url, `${role} ${size}`);
    return page;
  }

  return { open, paired, problems };
}

export const button = (scope: Pick<Page, "getByRole">, name: string) =>
  scope.getByRole("button", { name, exact: true });

export const sees = (scope: Pick<Page, "getByText">, text: string | RegExp) =>
  scope.getByText(text).first().waitFor();

/** Opens one of the main tabs. A phone has some of them under "More". */
export async function openTab(page: Page, name: string) {
  const tabs = page.getByRole("navigation", { name: "Main" });
  // On a phone, a session's own tabs take their place.
  await tabs.or(page.locator(".view-tabs")).first().waitFor();
  if (await page.locator(".view-tabs").count())
    await page.getByRole("link", { name: "Back to sessions" }).click();
  await tabs.waitFor();
  if (await tabs.getByRole("link", { name }).count()) return tabs.getByRole("link", { name }).click();
  await tabs.getByRole("link", { name: "More" }).click();
  await page.getByRole("main").getByRole("link", { name }).click();
}

export async function pairByLink(page: Page, url: string, name: string) {
  await page.goto(url);
  await page.getByLabel("Name of this device").fill(name);
  await button(page, "Pair this device").click();
  await page.waitForURL(/\/(inbox|sessions(\/[\w~]+)?|glance)$/);
}

/** Needs `startBrowser({ serviceWorker: true })`. */
export const workerReady = (page: Page) =>
  until(() => page.evaluate(() => navigator.serviceWorker.controller?.state === "activated"));

/** Hides or shows the page, as switching apps does. Headless Chromium never does so by itself. */
export function setHidden(page: Page, hidden: boolean) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** The themes differ in colour alone, so one of them needs only the rules that read colours. */
const AXE_OPTIONS = { dark: { runOnly: ["color-contrast", "link-in-text-block"] }, light: {} };

/** axe's findings in both themes, and whether anything sticks out of the page sideways. */
export async function accessibilityProblems(page: Page): Promise<string[]> {
  const found: string[] = [];
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(`${AXE_SOURCE};undefined`);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const lines = await page.evaluate(async (options) => {
      // A terminal's colours are its program's own.
      const scope = { exclude: [[".terminal-text, .xterm-rows"]] };
      const { violations } = await window.axe.run(scope, {
        ...options,
        resultTypes: ["violations"],
        selectors: false,
      });
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    }, AXE_OPTIONS[colorScheme]);
    found.push(...lines);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  return width > (page.viewportSize()?.width ?? 0) ? [...found, `the page is ${width} px wide`] : found;
}

/** Checks a screen's accessibility. With SCREENSHOTS set to a folder, also saves it there in both themes. */
export async function checkScreen(page: Page, name: string) {
  expect(await accessibilityProblems(page), name).toEqual([]);
  if (!process.env.SCREENSHOTS) return;
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}.png` });
  }
}
