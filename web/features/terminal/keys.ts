import type { Terminal } from "@xterm/xterm";
import { isComposing } from "../../ui/events.ts";
import { typesWithOption } from "../../ui/platform.ts";

/** What Ctrl makes of a key: of a character, or of an arrow's sequence. */
export function withControl(keys: string): string {
  if (/^[@-_a-z ]$/.test(keys)) return String.fromCharCode(keys.charCodeAt(0) & 0x1f);
  if (keys === "/") return "\x1f";
  return keys.length === 3 && /\[[A-D]$/.test(keys) ? `\x1b[1;5${keys[2]}` : keys;
}

/**
 * Programs agree on no key for "a new line, but do not send", and all agree on a pasted one. tmux
 * takes the brackets off for a program that has not asked for them.
 */
const PASTED_NEW_LINE = "\x1b[200~\r\x1b[201~";

/** The keys that xterm would send wrongly, or not at all. */
function sequenceFor(event: KeyboardEvent): string | undefined {
  const { key, shiftKey, ctrlKey, altKey, metaKey } = event;
  if (metaKey) return undefined;
  if (key === "Enter" && shiftKey) return PASTED_NEW_LINE;
  if (key === "/" && ctrlKey && !altKey) return withControl(key);
  return typesWithOption(event) ? key : undefined;
}

function asksForHistory({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return (key.toLowerCase() === "f" && (metaKey || (ctrlKey && shiftKey))) || (key === "PageUp" && shiftKey);
}

export function handleKeys(term: Terminal, openHistory: () => void): void {
  term.attachCustomKeyEventHandler((event) => {
    if (event.type !== "keydown" || isComposing(event)) return true;
    const sequence = sequenceFor(event);
    if (sequence) term.input(sequence);
    else if (asksForHistory(event)) openHistory();
    else return true;
    event.preventDefault();
    return false;
  });
}
