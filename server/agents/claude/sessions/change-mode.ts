import { AppError } from "../../../../shared/errors.ts";
import { STEER_CONFIRM_MS } from "../../../../shared/sessions/steering/limits.ts";
import { poll } from "../../../platform/poll.ts";
import { capturePane } from "../../../tmux/capture.ts";
import { pressIf } from "../../../tmux/input.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import type { Modes, SessionHost } from "../../agent.ts";
import { type AgentSession, paneOf } from "../../session.ts";
import { MODE_NAMES, modeNamed, modeOnScreen, modesOnOffer, NEXT_MODE_KEY } from "../screen/modes.ts";

const LOOK_AGAIN_MS = 20;

async function readMode(pane: PaneRef): Promise<string | undefined> {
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
async function changeMode(pane: PaneRef, from: string, wanted: string): Promise<void> {
  const passed = new Set<string>();
  for (let mode = from; mode !== wanted; mode = await stepOn(pane, mode)) {
    if (passed.has(mode)) throw new AppError("mode_unavailable");
    passed.add(mode);
  }
}

/** Claude Code shows its mode under the prompt box, and changes it only by a key. */
export function modesIn(sessions: SessionHost): Modes {
  async function refresh(session: AgentSession): Promise<string | undefined> {
    const mode = session.pane ? await readMode(session.pane) : undefined;
    if (mode) sessions.update(session, { mode });
    return mode;
  }
  return {
    offered: modesOnOffer,
    refresh,
    async set(session, typed) {
      const pane = paneOf(session);
      const wanted = modeNamed(typed);
      if (!wanted) throw new AppError("unknown_mode", `There is no such mode. Try ${MODE_NAMES.join(", ")}.`);
      const from = await refresh(session);
      if (!from) throw new AppError("mode_out_of_reach");
      await changeMode(pane, from, wanted).finally(() => refresh(session));
    },
  };
}
