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

/** The minute begins with a process, so that both servers are caught at the same point of their cycle. */
function countInMinute({ started }: Usage, from: number): number {
  const first = started.find(({ at }) => at >= from)?.at ?? from;
  return started.filter(({ at }) => at >= first && at < first + MINUTE_MS).length;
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
    await sleep(SETTLE_MS + MINUTE_MS + 2000);
    const [few, many] = await Promise.all(desks.map(async ({ usage }) => countInMinute(await usage(), from)));
    yield {
      measure: "processes started by the server in an idle minute, 80 sessions",
      value: many,
      unit: "",
      against: { name: "8 sessions", value: few },
      target: { times: 1 },
    };
  } finally {
    await browser.close();
    await Promise.all([small.dispose(), large.dispose()]);
  }
}
