import type { Page } from "playwright-core";
import { createRepo, numbered, sessionIn } from "../repo/fixture.ts";
import { launchChromium, pairByLink, SIZES, workerReady } from "../support/browser.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { type Figure, median, medians } from "./figure.ts";

/** Every fourth line changes, so the diff has `lines` lines. */
const source = (lines: number, factor: number) =>
  numbered(
    lines * 0.8,
    (at) => `export const value${at} = compute("item ${at}", ${at % 4 ? at : at * factor});`,
  );

// Strings, because the TypeScript loader would add helpers that a page does not have.
/** Times each key from the browser's receiving it to the page's handling its echo, so a busy page counts. */
const TIME_ECHOES = `
  addEventListener("keydown", ({ timeStamp }) => {
    window.echo = new Promise((done) => (window.echoed = () => done(performance.now() - timeStamp)));
  }, true);
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      if (address.includes("/terminal")) this.addEventListener("message", ({ data }) => data.byteLength && window.echoed?.());
    }
  };`;

const unfolding = (path: string) =>
  `document.querySelector('[aria-label="Commit ${path}"]').closest("li").querySelector("[aria-expanded]").click()`;

const firstPaint = (path: string) => `new Promise((done) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".diff-row")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(document.body, { childList: true, subtree: true });
  ${unfolding(path)};
})`;

/** All of the diff has come, and every row that is drawn has its colours. */
const IS_LOADED = `document.querySelector(".diff-row") && !document.querySelector(".repo-file .repo-fact") &&
  [...document.querySelectorAll(".diff-row")].every((row) => row.querySelector(".syntax-keyword"))`;

async function fold(page: Page, path: string) {
  await page.evaluate(unfolding(path));
  await sleep(200);
}

/** Types one key after another, up to `count` of them or until the page says so. */
async function typeKeys(page: Page, count: number, isOver = "false"): Promise<number[]> {
  const times: number[] = [];
  for (let over = false; !over && times.length < count; ) {
    await page.keyboard.press("x");
    let time: number;
    [time, over] = await page.evaluate<[number, boolean]>(`echo.then((time) => [time, ${isOver}])`);
    times.push(time);
  }
  return times;
}

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  try {
    const repo = await createRepo(sandbox, { "large.ts": source(20_000, 1), "small.ts": source(200, 1) });
    repo.write({ "large.ts": source(20_000, 3), "small.ts": source(200, 3) });
    const server = await startServer(sandbox);
    const session = await sessionIn(await server.pair(), repo.root);
    const browser = await launchChromium();
    sandbox.onDispose(() => browser.close());
    const page = await browser.newPage(SIZES.desktop);
    await page.addInitScript(TIME_ECHOES);
    await pairByLink(page, (await server.invite()).url, "desk");
    await workerReady(page);
    await page.goto(`${server.url}/sessions/${session.id}`);
    await page.locator(".xterm").waitFor();
    await page.keyboard.press("Alt+c");
    await page.getByLabel("Commit large.ts").waitFor();

    const paint = (path: string) => async () => {
      const time = await page.evaluate<number>(firstPaint(path));
      await until(() => page.evaluate(IS_LOADED));
      await fold(page, path);
      return time;
    };
    const [large, small] = await medians(15, paint("large.ts"), paint("small.ts"));
    yield {
      measure: "first paint of a 20,000-line diff",
      value: large,
      unit: "ms",
      against: { name: "200 lines", value: small },
      target: { times: 2 },
    };

    await page.locator(".xterm").click();
    const [atRest, loading]: number[][] = [[], []];
    for (let round = 0; round < 25; round++) {
      atRest.push(...(await typeKeys(page, 10)));
      await page.evaluate(unfolding("large.ts"));
      loading.push(...(await typeKeys(page, 1000, IS_LOADED)));
      await fold(page, "large.ts");
    }
    yield {
      measure: "key echo in the terminal while that diff loads",
      value: median(loading),
      unit: "ms",
      against: { name: "at rest", value: median(atRest) },
      target: { times: 2 },
    };
  } finally {
    await sandbox.dispose();
  }
}
