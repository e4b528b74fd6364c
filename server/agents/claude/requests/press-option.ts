import { setTimeout as sleep } from "node:timers/promises";
import { CONFIRM_MS } from "../../../../shared/inbox/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import type { Delivery } from "../../requests.ts";
import { DEAF_MS, type Dialog, keyToward, type ScreenOption } from "../screen/screen.ts";

const LOOK_AGAIN_MS = 40;

/** The dialog that the person saw, as it is now. `type` says whether the screen was still the same for its key. */
export interface DialogNow {
  dialog: Dialog;
  type(key: string): Promise<boolean>;
}

/** Reads the screen afresh. One that cannot be read shows neither that the dialog is up nor that it has gone. */
export type LookForDialog = () => Promise<DialogNow | "gone" | "unread">;

/** Answers a dialog with keys. It looks before every key, and after the last. */
export async function pressOption({ label }: ScreenOption, look: LookForDialog): Promise<Delivery> {
  let answered = false;
  let movedFrom: number | undefined;
  let deafUntil = 0;
  for (const deadline = steadyNow() + CONFIRM_MS; steadyNow() < deadline; await sleep(LOOK_AGAIN_MS)) {
    const found = await look();
    if (found === "gone") return answered ? "taken" : "overtaken";
    if (found === "unread") continue;
    const { dialog, type } = found;
    const option = dialog.options.find((offered) => offered.label === label);
    // It has refused a key, and starts over.
    if (!option) {
      movedFrom = undefined;
      deafUntil = steadyNow() + DEAF_MS;
    }
    // One key at a time: each move of the cursor is seen before the next is sent.
    if (!option || answered || dialog.cursor === movedFrom || steadyNow() < deafUntil) continue;
    const { key, final } = keyToward(dialog, option);
    if (!(await type(key))) continue;
    answered = final;
    movedFrom = dialog.cursor;
  }
  return "unconfirmed";
}
