import { AppError } from "../../../shared/errors.ts";
import { STEER_CONFIRM_MS } from "../../../shared/sessions/steering/limits.ts";
import { modeOnScreen, NEXT_MODE_KEY } from "../../agents/claude/screen/modes.ts";
import { poll } from "../../platform/poll.ts";
import { capturePane } from "../../tmux/capture.ts";
import { pressIf } from "../../tmux/input.ts";
import type { PaneRef } from "../../tmux/panes.ts";

const LOOK_AGAIN_MS = 20;

export async function readMode(pane: PaneRef): Promise<string | undefined> {
  return modeOnScreen((await capturePane(pane)).text);
}

async function stepOn(pane: PaneRef, from: string): Promise<string> {
  const press = (): Promise<boolean> =>
    pressIf(pane, NEXT_MODE_KEY, (screen) => modeOnScreen(screen) === from);
  const another = (): Promise<string | false | undefined> =>
    readMode(pane).then((now) => now !== from && now);
  const next =
    (await poll(press, STEER_CONFIRM_MS, LOOK_AGAIN_MS)) &&
    (await poll(another, STEER_CONFIRM_MS, LOOK_AGAIN_MS));
  if (!next) throw new AppError("mode_unconfirmed");
  return next;
}

/** Goes round the modes, and sees each step before the next. If `wanted` never comes, it ends where it began. */
export async function changeMode(pane: PaneRef, from: string, wanted: string): Promise<void> {
  const passed = new Set<string>();
  for (let mode = from; mode !== wanted; mode = await stepOn(pane, mode)) {
    if (passed.has(mode)) throw new AppError("mode_unavailable");
    passed.add(mode);
  }
}
