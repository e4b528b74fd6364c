import type { Page } from "playwright-core";
import { launchChromium } from "../support/browser.ts";
import { createSandbox } from "../support/sandbox.ts";
import { sleep, until } from "../support/wait.ts";
import { openDesk, startClaudes } from "./desk.ts";
import { type Figure, median } from "./figure.ts";

const SESSIONS = 8;
const SWITCHES = 40;
const FRAME_MS = 1000 / 60;

/** In the page: from the key going down until a frame has been painted with that session's screen in it. */
const timeSwitchTo = (folder: string) => `window.switched = new Promise((resolve) => {
  window.onNextKey = ({ timeStamp }) => {
    window.onNextKey = null;
    window.framesDrawn = 0;
    const look = () => {
      window.framesDrawn++;
      const rows = document.querySelector(".split[aria-current] .xterm-rows");
      if (!rows?.textContent.includes("~/${folder}")) return requestAnimationFrame(look);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - timeStamp);
      port2.postMessage(0);
    };
    requestAnimationFrame(look);
  };
}), 0`;

async function* measureSwitching(page: Page): AsyncIterable<Figure> {
  const folders = await page.locator(".sidebar .whereabouts > .truncate").allTextContents();
  const frames: number[] = [];
  async function switchTo(at: number): Promise<number> {
    await page.keyboard.down("Alt");
    await page.evaluate(timeSwitchTo(folders[at]));
    await page.keyboard.press(`Digit${at + 1}`);
    await page.keyboard.up("Alt");
    const elapsed = await page.evaluate<number>("window.switched");
    frames.push(await page.evaluate<number>("window.framesDrawn"));
    await sleep(150);
    return elapsed;
  }
  for (const at of folders.keys()) await switchTo(at);
  await until(async () => (await page.locator(".xterm").count()) === SESSIONS);
  let connections = 0;
  page.on("websocket", () => connections++);
  const times: number[] = [];
  for (let turn = 0; turn < SWITCHES; turn++) times.push(await switchTo(turn % SESSIONS));
  yield {
    measure: `new connections in ${SWITCHES} switches`,
    value: connections,
    unit: "",
    target: { atMost: 0 },
  };
  yield {
    measure: `frames until it is drawn, most in ${SWITCHES} switches`,
    value: Math.max(...frames.slice(-SWITCHES)),
    unit: "",
    target: { atMost: 2 },
  };
  yield {
    measure: "switching to an open session, key to paint",
    value: median(times),
    unit: "ms",
    against: { name: "one frame", value: FRAME_MS },
    target: { times: 2 },
  };
}

export default async function* (): AsyncIterable<Figure> {
  const [sandbox, browser] = await Promise.all([createSandbox(), launchChromium()]);
  try {
    await startClaudes(sandbox, SESSIONS);
    yield* measureSwitching((await openDesk(sandbox, browser, SESSIONS)).page);
  } finally {
    await browser.close();
    await sandbox.dispose();
  }
}
