import type { RawData, WebSocket } from "ws";
import { CLOSE_CODES } from "../../../shared/platform/close-codes.ts";
import { ATTACH_AGAIN, CLOSED_FOR_GOOD } from "../../../shared/terminal/frames.ts";

/** Past this much unsent to one side, the other is not read. */
const MAX_BACKLOG_BYTES = 256 * 1024;

/** Not those for a revocation, a lock or a passkey: the app takes them as the home's word. */
const PASSED_CODES: number[] = [1000, 1009, CLOSE_CODES.malformed, ATTACH_AGAIN, CLOSED_FOR_GOOD];
const TRY_AGAIN_LATER = 1013;

function pass(from: WebSocket, to: WebSocket, data: RawData | string, binary: boolean): void {
  to.send(data, { binary }, () => {
    if (from.isPaused && to.bufferedAmount <= MAX_BACKLOG_BYTES) from.resume();
  });
  if (to.bufferedAmount > MAX_BACKLOG_BYTES) from.pause();
}

/** Joins a page's socket to a machine's. `check` gives a text message as the page may have it, if it may. */
export function relay(page: WebSocket, far: WebSocket, check: (text: string) => string | undefined): void {
  const early: [RawData, boolean][] = [];
  page.pause();
  page.on("message", (data, binary) => {
    if (far.readyState === far.CONNECTING) early.push([data, binary]);
    else pass(page, far, data, binary);
  });
  far.on("open", () => {
    page.resume();
    // A page that was cut off meanwhile has nothing more to say.
    if (page.readyState === page.OPEN) for (const message of early.splice(0)) pass(page, far, ...message);
  });
  far.on("message", (data, binary) => {
    const checked = binary ? data : check(String(data));
    if (checked === undefined) far.terminate();
    else pass(far, page, checked, binary);
  });
  far.on("close", (code, reason) => {
    page.resume();
    if (!PASSED_CODES.includes(code)) page.close(TRY_AGAIN_LATER, "The link to its machine has dropped.");
    else page.close(code, reason);
  });
  page.on("close", () => {
    far.resume();
    far.close();
  });
}
