import { setTimeout as sleep } from "node:timers/promises";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { typeInPane } from "../../../tmux/input.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import type { Delivery } from "../../requests.ts";
import { DEAF_MS, type Dialog, keyToward, type ScreenOption } from "../screen/screen.ts";

const LOOK_AGAIN_MS = 40;

/**
 * Answers a dialog with keys. `sameDialog` reads the screen afresh and gives the dialog only
 * while it is the one that the person saw; it is asked before every key, and after the last.
 */
export async function pressOption(
  pane: PaneRef,
  { label }: ScreenOption,
  sameDialog: () => Promise<Dialog | undefined>,
): Promise<Delivery> {
  const deadline = steadyNow() + CONFIRM_MS;
  let answered = false;
  let movedFrom: number | undefined;
  let deafUntil = 0;
  while (steadyNow() < deadline) {
    const dialog = await sameDialog();
    if (!dialog) return answered ? "taken" : "overtaken";
    const option = dialog.options.find((offered) => offered.label === label);
    // It has refused a key, and starts over.
    if (!option) {
      movedFrom = undefined;
      deafUntil = steadyNow() + DEAF_MS;
    }
    // One key at a time: each move of the cursor is seen before the next is sent.
    if (option && !answered && dialog.cursor !== movedFrom && steadyNow() >= deafUntil) {
      const { key, final } = keyToward(dialog, option);
      await typeInPane(pane, key);
      answered = final;
      movedFrom = dialog.cursor;
    }
    await sleep(LOOK_AGAIN_MS);
  }
  return "unconfirmed";
}
