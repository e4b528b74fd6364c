import type { Page } from "playwright-core";

type Finger = [x: number, y: number];

/** Real touches, through the DevTools protocol. */
export async function fingersOn(page: Page) {
  const devTools = await page.context().newCDPSession(page);
  // Events carry these times, so that a flick's speed does not depend on the machine's.
  let clock = 0;
  const send = (type: "touchStart" | "touchMove" | "touchEnd", fingers: Finger[], afterMs: number) => {
    clock = type === "touchStart" ? Date.now() - 1000 : clock + afterMs;
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    return devTools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: clock / 1000 });
  };
  return {
    /** Moves each finger through its positions. Unless it is a flick, they rest before they lift. */
    async move(positions: Finger[][], { flick = false } = {}) {
      await Promise.all([
        ...positions.map((fingers, at) => send(at ? "touchMove" : "touchStart", fingers, 16)),
        send("touchEnd", [], flick ? 8 : 500),
      ]);
    },
    async holdUntil(finger: Finger, done: () => Promise<unknown>) {
      await send("touchStart", [finger], 0);
      await done();
      await send("touchEnd", [], 1000);
    },
  };
}

/** As iOS does: the visual viewport shrinks, and the layout does not. */
export function raiseKeyboard(page: Page, pixels: number) {
  return page.evaluate((height) => {
    Object.defineProperty(visualViewport, "height", { value: innerHeight - height, configurable: true });
    visualViewport.dispatchEvent(new Event("resize"));
  }, pixels);
}
