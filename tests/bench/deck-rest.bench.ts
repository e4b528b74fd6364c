import { launchChromium } from "../support/browser.ts";
import { createSandbox } from "../support/sandbox.ts";
import { sleep } from "../support/wait.ts";
import { openDesk, startClaudes } from "./desk.ts";
import type { Figure } from "./figure.ts";

const SESSIONS = 8;
const SETTLE_MS = 8000;
const REST_MS = 30_000;

/** Eight real Claude Codes at their prompts, and one desktop page. */
export default async function* (): AsyncIterable<Figure> {
  const [sandbox, browser] = await Promise.all([createSandbox(), launchChromium()]);
  try {
    await startClaudes(sandbox, SESSIONS);
    const { usage } = await openDesk(sandbox, browser, SESSIONS);
    await sleep(SETTLE_MS);
    const before = await usage();
    await sleep(REST_MS);
    const after = await usage();
    const share = (after.cpuMs - before.cpuMs) / (after.at - before.at);
    yield { measure: "server at rest, of one core", value: 100 * share, unit: "%", target: { atMost: 2 } };
    yield {
      measure: "server at rest, resident",
      value: after.bytes / 1e6,
      unit: "MB",
      target: { atMost: 120 },
    };
  } finally {
    await browser.close();
    await sandbox.dispose();
  }
}
