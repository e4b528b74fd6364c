// After a plan, the terminal asks by itself whether to go ahead. The app server knows nothing of that question.
import { steadyNow } from "../../../platform/clock.ts";
import { capturePane } from "../../../tmux/capture.ts";
import { pressIf } from "../../../tmux/input.ts";
import type { AgentSession } from "../../session.ts";

const DIALOG = /Implement this plan\?.*esc back\s*$/s;
/** In the footer under the prompt box, which a dialog replaces. */
const STILL_PLANNING = /Plan mode.*(\n.*)?\s*$/;
const ESCAPE = "\x1b";
const LOOK_EVERY_MS = 1500;

export class PlanDialog {
  #lookedAt = -Infinity;
  #wasAway = false;

  /** Whether the desk has closed it and stays in plan mode. Only the screen tells, so outside tmux it is false. */
  async wasDeclined({ pane }: AgentSession): Promise<boolean> {
    if (!pane || steadyNow() - this.#lookedAt < LOOK_EVERY_MS) return false;
    this.#lookedAt = steadyNow();
    const screen = (await capturePane(pane).catch(() => undefined))?.text ?? "";
    const wasAway = this.#wasAway;
    this.#wasAway = STILL_PLANNING.test(screen) && !/esc (back|to interrupt)/.test(screen);
    // The dialog follows the turn's end within a moment, so one look proves nothing.
    return wasAway && this.#wasAway;
  }
}

/** The terminal leaves its question up when a turn starts from elsewhere, and a Yes there would start another. */
export async function dismissPlanDialog({ pane }: AgentSession): Promise<void> {
  if (pane) await pressIf(pane, ESCAPE, (screen) => DIALOG.test(screen)).catch(() => {});
}
