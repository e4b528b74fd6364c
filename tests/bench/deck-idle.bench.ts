import type { Browser } from "playwright-core";
import { PR_POLL_MS } from "../../shared/repo/limits.ts";
import { launchChromium } from "../support/browser.ts";
import { startFleet } from "../support/fleet.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { sleep } from "../support/wait.ts";
import { numbered, openDesk, type Usage } from "./desk.ts";
import type { Figure } from "./figure.ts";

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

async function deskWith(sandbox: Sandbox, browser: Browser, count: number) {
  await startFleet(sandbox, numbered(count), "idle");
  return openDesk(sandbox, browser, count);
}

export default async function* (): AsyncIterable<Figure> {
  const [small, large, browser] = await Promise.all([createSandbox(), createSandbox(), launchChromium()]);
  try {
    const desks = await Promise.all([deskWith(small, browser, 8), deskWith(large, browser, 80)]);
    const from = Date.now() + SETTLE_MS;
    await sleep(SETTLE_MS + WATCHED_MS);
    const [few, many] = await Promise.all(
      desks.map(async ({ usage }) => countInBusiestMinute(await usage(), from)),
    );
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
