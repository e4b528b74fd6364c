import type { Browser } from "playwright-core";
import { launchChromium } from "../support/browser.ts";
import { startFleet } from "../support/fleet.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { idleProcesses, numbered, openDesk } from "./desk.ts";
import type { Figure } from "./figure.ts";

async function deskWith(sandbox: Sandbox, browser: Browser, count: number) {
  await startFleet(sandbox, numbered(count), "idle");
  return openDesk(sandbox, browser, count);
}

export default async function* (): AsyncIterable<Figure> {
  const [small, large, browser] = await Promise.all([createSandbox(), createSandbox(), launchChromium()]);
  try {
    const desks = await Promise.all([deskWith(small, browser, 8), deskWith(large, browser, 80)]);
    const [few, many] = await idleProcesses(desks);
    for (const [count, value] of [
      [8, few],
      [80, many],
    ]) {
      const measure = `processes started by the server in its busiest idle minute, ${count} sessions`;
      yield { measure, value, unit: "", target: { atMost: 6 } };
    }
  } finally {
    await browser.close();
    await Promise.all([small.dispose(), large.dispose()]);
  }
}
