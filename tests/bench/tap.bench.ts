import type { Page } from "playwright-core";
import { button, launchChromium, SIZES, workerReady } from "../support/browser.ts";
import { deliverPush } from "../support/browser-push.ts";
import { startClaude } from "../support/claude.ts";
import { startFarPhone } from "../support/far-phone.ts";
import { bash } from "../support/model.ts";
import { createSandbox } from "../support/sandbox.ts";
import { until } from "../support/wait.ts";
import { type Figure, medians, timed } from "./figure.ts";

const MOBILE = { roundTripMs: 600, connectRoundTrips: 2 };
const ROUNDS = 5;

/** Looks at every frame. A locator looks ever more seldom, which would add to a longer wait. */
const shows = (page: Page, selector: string, text: string) =>
  page.waitForFunction(
    ([where, what]) => [...document.querySelectorAll(where)].some((one) => one.textContent?.includes(what)),
    [selector, text],
  );

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  const browser = await launchChromium();
  try {
    const context = await browser.newContext(SIZES.phone);
    const first = await context.newPage();
    const { url, link, pushes, other, closeApp, startSession } = await startFarPhone(sandbox, first);

    /** `sample` gets a closed app, and gives the time of what it measures. */
    async function inRoundTrips(measure: string, atMost: number, sample: (page: Page) => Promise<number>) {
      const [slow, loopback] = await medians(
        ROUNDS,
        ...[MOBILE, {}].map((shape) => async () => {
          link.reshape(shape);
          return sample(await closeApp());
        }),
      );
      return {
        measure,
        value: (slow - loopback) / MOBILE.roundTripMs,
        unit: "round trips",
        target: { atMost },
      };
    }
    async function open(page: Page, address: string, selector: string, text: string) {
      await page.goto(address, { waitUntil: "commit" });
      await shows(page, selector, text);
    }

    const session = await startSession("Ship it");
    session.say("All tests pass.");
    session.ask("npm publish");
    const push = await pushes.next();

    yield await inRoundTrips("tap on a push to the whole card, with the worker", 0.5, async (page) => {
      // A page of the origin that is not the app, to deliver the push through.
      await page.goto(`${url}/icon.svg`);
      const notification = await deliverPush(page, push.text);
      const blank = await closeApp();
      return timed(async () => open(blank, url + (await notification.tapClosed()), "pre", "npm publish"));
    });
    yield await inRoundTrips("tap on a push to the whole card, without the worker", 0.5, async (page) => {
      const devtools = await context.newCDPSession(page);
      await devtools.send("ServiceWorker.enable");
      await devtools.send("ServiceWorker.stopAllWorkers");
      return timed(() => open(page, push.payload.notification.navigate, "pre", "npm publish"));
    });

    const read = (page: Page, id: string) => open(page, `${url}/sessions/${id}`, ".entry", "All tests pass.");
    const reader = await closeApp();
    await read(reader, session.id);
    await until(() =>
      reader.evaluate(() => Object.keys(localStorage).some((key) => key.startsWith("kept:"))),
    );
    yield await inRoundTrips("to a conversation that was read before", 0.5, (page) =>
      timed(() => read(page, session.id)),
    );
    let count = 0;
    yield await inRoundTrips("to a conversation that was not", 3.5, async (page) => {
      const unread = await startSession(`Task ${++count}`);
      unread.say("All tests pass.");
      return timed(() => read(page, unread.id));
    });

    const claude = await startClaude(sandbox);
    yield await inRoundTrips("Allow to its confirmation, once connected", 1.5, async (page) => {
      const name = `marker-${++count}`;
      sandbox.model.script(`Make ${name}.`, bash(`touch ${name}`));
      await claude.prompt(`Make ${name}.`);
      const item = await other.item(name);
      await open(page, `${url}/inbox/${item.id}`, ".lead-up", name);
      await workerReady(page);
      const allow = button(page, "Allow");
      await allow.tap({ trial: true });
      const elapsed = await timed(() =>
        Promise.all([allow.tap(), shows(page, ".card-outcome", "took your answer")]),
      );
      await other.session({ id: item.sessionId as string, state: "idle" });
      return elapsed;
    });
  } finally {
    await browser.close();
    await sandbox.dispose();
  }
}
