import type { Terminal } from "@xterm/xterm";
import { afterPaint } from "../../ui/after-paint.ts";
import { onEvent } from "../../ui/events.ts";
import { hasKeyboard } from "./xterm.ts";

/**
 * Tells xterm of a lost focus only after the paint. It would rebuild every row ahead of the session
 * that is switched to, and empty its field before it has read the syllable that was being composed.
 */
export function blurLate(term: Terminal, host: HTMLElement): void {
  const tell = (): void => {
    if (!hasKeyboard(term)) term.textarea?.dispatchEvent(new FocusEvent("blur"));
  };
  onEvent(host, "blur", (event) => {
    if (!event.isTrusted) return;
    event.stopPropagation();
    // xterm reads that syllable in a timer, which a frame can overtake and another timer cannot.
    afterPaint(() => setTimeout(tell));
  });
}
