import { readScreen } from "./screen.ts";

export const ESCAPE = "\x1b";

/**
 * What Esc would do on this screen. In a turn it stops the turn, also from a request's dialog.
 * Another dialog, or vim's insert mode, takes one Esc for itself.
 */
export function effectOfEscape(screen: string): "stops" | "leaves" | undefined {
  const reading = readScreen(screen);
  if (reading.showing === "unknown") return undefined;
  if (reading.showing === "dialog") return reading.dialog.kind === "other" ? "leaves" : "stops";
  return /^\s*-- INSERT --/m.test(screen.trimEnd().split("\n").slice(-4).join("\n")) ? "leaves" : "stops";
}
