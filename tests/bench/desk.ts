import { join } from "node:path";
import type { Browser } from "playwright-core";
import { pairByLink, SIZES } from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { startProbedServer } from "../support/server.ts";
import { until } from "../support/wait.ts";

export interface Usage {
  at: number;
  cpuMs: number;
  bytes: number;
  started: { at: number; program: string }[];
}

export const numbered = (count: number) => Array.from({ length: count }, (_, at) => `project-${at + 1}`);

/** Real Claude Codes at their prompts, each in a repo of its own. */
export async function startClaudes(sandbox: Sandbox, count: number): Promise<void> {
  await sandbox.pocketdeck("hooks", "install");
  const folders = numbered(count).map((name) => sandbox.folder(name));
  await Promise.all(folders.map((cwd) => sandbox.run("git", ["init"], { cwd })));
  await Promise.all(folders.map((cwd) => startClaude(sandbox, { cwd })));
}

/** The server, and a desktop page that lists its `count` sessions and has the first one's terminal open. */
export async function openDesk(sandbox: Sandbox, browser: Browser, count: number) {
  const server = await startProbedServer(sandbox, join(import.meta.dirname, "server-probe.mjs"));
  const page = await (await browser.newContext({ ...SIZES.desktop, serviceWorkers: "block" })).newPage();
  // Before the app's own listener, which lets no shortcut past it.
  await page.addInitScript('addEventListener("keydown", (event) => window.onNextKey?.(event), true)');
  await pairByLink(page, (await server.invite()).url, "Desk");
  await until(async () => (await page.locator(".sidebar .session-row").count()) === count);
  await page.keyboard.press("Alt+Digit1");
  await until(async () => (await page.locator(".xterm-rows").innerText()).trim());

  async function usage(): Promise<Usage> {
    const from = server.output().length;
    process.kill(server.pid(), "SIGUSR2");
    return JSON.parse(await until(() => /usage (.*)\n/.exec(server.output().slice(from))?.[1]));
  }
  return { page, usage };
}
