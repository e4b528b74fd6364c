import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "../../../../shared/errors.ts";
import { STEER_CONFIRM_MS } from "../../../../shared/sessions/steering/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { poll } from "../../../platform/poll.ts";
import { capturePane } from "../../../tmux/capture.ts";
import { typeInPane } from "../../../tmux/input.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import type { SessionHost } from "../../agent.ts";
import { type AgentSession, paneOf } from "../../session.ts";
import type { HookEvent } from "../hooks/events.ts";
import type { HookIntake } from "../hooks/intake.ts";
import { ESCAPE, effectOfEscape } from "../screen/escape.ts";
import { DEAF_MS, readScreen } from "../screen/screen.ts";

const LOOK_AGAIN_MS = 50;

function inTurn({ status, activity }: AgentSession): boolean {
  return status ? status.kind === "busy" || status.kind === "waiting" : activity.state === "working";
}

/** False if the turn ended first. An agent at rest gets no key: there, two of them open its rewind dialog. */
async function pressStop(sessions: SessionHost, session: AgentSession, pane: PaneRef): Promise<boolean> {
  for (const deadline = steadyNow() + STEER_CONFIRM_MS; steadyNow() < deadline; await sleep(LOOK_AGAIN_MS)) {
    const { text, mark } = await capturePane(pane);
    sessions.refresh();
    if (!inTurn(session)) return false;
    const dropsKeys =
      readScreen(text).showing === "dialog" && steadyNow() < (session.status?.steadySince ?? 0) + DEAF_MS;
    const effect = effectOfEscape(text);
    if (!effect || dropsKeys || !(await typeInPane(pane, ESCAPE, { ifMark: mark }))) continue;
    if (effect === "stops") return true;
    await sleep(DEAF_MS);
  }
  throw new AppError("stop_unconfirmed");
}

/** Stops a session's turn, and says whether there was one. Prompts that were queued go on. */
export async function interrupt(
  sessions: SessionHost,
  hooks: HookIntake,
  session: AgentSession,
): Promise<boolean> {
  const pane = paneOf(session);
  let heard = false;
  const listen = ({ happening }: HookEvent, from: AgentSession | undefined): void => {
    heard ||= from === session && happening.type === "interrupted";
  };
  hooks.on("event", listen);
  try {
    if (!(await pressStop(sessions, session, pane))) return false;
    if (await poll(async () => heard || !inTurn(session), STEER_CONFIRM_MS, LOOK_AGAIN_MS)) return true;
    throw new AppError("stop_unconfirmed");
  } finally {
    hooks.off("event", listen);
  }
}
