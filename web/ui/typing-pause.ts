import { sleep } from "./events.ts";

/** A key's echo is back and drawn by this time. */
const PAUSE_MS = 60;
const MAX_WAIT_MS = 300;

let keyAt = -PAUSE_MS;
addEventListener(
  "keydown",
  ({ timeStamp }) => {
    keyAt = timeStamp;
  },
  { capture: true },
);

/** For work that can wait, and that the echo of a key would otherwise queue behind. */
export async function typingPause(): Promise<void> {
  const latest = performance.now() + MAX_WAIT_MS;
  const left = (): number => Math.min(keyAt + PAUSE_MS, latest) - performance.now();
  while (left() > 0) await sleep(left());
}
