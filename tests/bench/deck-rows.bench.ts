import type { Browser } from "playwright-core";
import { launchChromium } from "../support/browser.ts";
import { startFleet } from "../support/fleet.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { sleep } from "../support/wait.ts";
import { numbered, openDesk } from "./desk.ts";
import { type Figure, medians } from "./figure.ts";

const ROUNDS = 100;

/** In the page: notes the time once the sidebar has `count` failed rows, and the row of `cwd` is laid out. */
const watchFor = (count: number, cwd: string) => `window.changed = new Promise((resolve) => {
  const sidebar = document.querySelector(".sidebar");
  const observer = new MutationObserver(() => {
    if (sidebar.querySelectorAll('.session-row[data-state="error"]').length !== ${count}) return;
    observer.disconnect();
    sidebar.querySelector('[title="${cwd}"]').getBoundingClientRect();
    resolve(performance.timeOrigin + performance.now());
  });
  observer.observe(sidebar, { subtree: true, childList: true, attributes: true });
}), 0`;

/** Each sample fails one session or readies it again: hooks that by themselves move a row to another section. */
async function samplerFor(sandbox: Sandbox, browser: Browser, count: number) {
  const fleet = await startFleet(sandbox, numbered(count), "idle");
  const { page } = await openDesk(sandbox, browser, count);
  let turn = 0;
  return async () => {
    const session = fleet[Math.floor(turn / 2) % count];
    const fails = turn++ % 2 === 0;
    await page.evaluate(watchFor(fails ? 1 : 0, session.cwd));
    await sleep(50);
    const sentAt = performance.timeOrigin + performance.now();
    await session.hook(fails ? "StopFailure" : "SessionStart", { error: "rate_limit", source: "resume" });
    const elapsed = (await page.evaluate<number>("window.changed")) - sentAt;
    await sleep(50);
    return elapsed;
  };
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
