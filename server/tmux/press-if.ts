import { lookAtPane, pasteIfUnchanged } from "./guarded-input.ts";
import type { PaneRef } from "./panes.ts";

/** Presses keys only on a screen that `fits`, and says whether it did. */
export async function pressIf(
  pane: PaneRef,
  keys: string,
  fits: (screen: string) => boolean,
): Promise<boolean> {
  const { text, mark } = await lookAtPane(pane);
  return fits(text) && pasteIfUnchanged(pane, mark, keys);
}
