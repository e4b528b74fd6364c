import { join } from "node:path";
import type { Browser } from "playwright-core";
import { PR_POLL_MS } from "../../shared/repo/limits.ts";
import { pairByLink, SIZES } from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { startProbedServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";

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

/** Each repository is looked at once when it is first listed. That is over by then. */
const SETTLE_MS = PR_POLL_MS + 3000;
const MINUTE_MS = 60_000;

/** Long enough to take in a renewal of the client that watches tmux. */
const WATCHED_MS = 130_000;

function countInBusiestMinute({ started }: Usage, from: number): number {
  const times = started.map(({ at }) => at).filter((at) => at >= from);
  return Math.max(
    0,
    ...times.map((first) => times.filter((at) => at >= first && at < first + MINUTE_MS).length),
  );
}

/** Leaves these desks alone, and counts what each one's server starts in its busiest minute. */
export async function idleProcesses(desks: { usage(): Promise<Usage> }[]): Promise<number[]> {
  const from = Date.now() + SETTLE_MS;
  await sleep(SETTLE_MS + WATCHED_MS);
  return Promise.all(desks.map(async ({ usage }) => countInBusiestMinute(await usage(), from)));
}
