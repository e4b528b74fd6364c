import type { Browser } from "playwright-core";
import { launchChromium } from "../support/browser.ts";
import { startFleet } from "../support/fleet.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { numbered, openDesk } from "./desk.ts";
import { type Figure, medians } from "./figure.ts";
import { rowChangeOf } from "./row-change.ts";

const ROUNDS = 100;

async function samplerFor(sandbox: Sandbox, browser: Browser, count: number) {
  const fleet = await startFleet(sandbox, numbered(count), "idle");
  const { page } = await openDesk(sandbox, browser, count);
  return rowChangeOf(page, fleet);
}

export default async function* (): AsyncIterable<Figure> {
  const [small, large, browser] = await Promise.all([createSandbox(), createSandbox(), launchChromium()]);
  try {
    const samplers = await Promise.all([samplerFor(small, browser, 8), samplerFor(large, browser, 80)]);
    const [few, many] = await medians(ROUNDS, ...samplers);
    yield {
      measure: "hook event to changed row in the browser, 80 sessions",
      value: many,
      unit: "ms",
      against: { name: "8 sessions", value: few },
      target: { times: 1.5 },
    };
  } finally {
    await browser.close();
    await Promise.all([small.dispose(), large.dispose()]);
  }
}
