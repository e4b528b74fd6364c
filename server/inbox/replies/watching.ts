import { TURN_SETTLE_MS, WATCH_MS } from "../../../shared/inbox/limits.ts";
import { AT_DESK_MS } from "../../../shared/platform/limits.ts";

/** When a person last used a session, in its terminal and in a page that still shows it. 0 for never. */
export interface Use {
  typedAt: number;
  touchedAt: number;
}

/**
 * Whether a person saw a turn end. Only input after the end proves that: someone who typed the
 * prompt a moment ago may have left since, so they are given some time to show that they are there.
 */
export function whoWatched(
  endedAt: number,
  { typedAt, touchedAt }: Use,
  now: number,
): "terminal" | "page" | "nobody" | "undecided" {
  if (touchedAt > endedAt) return "page";
  // A terminal answers the agent's own queries as the screen is redrawn, which looks like typing.
  if (typedAt > endedAt + TURN_SETTLE_MS) return "terminal";
  const wasNear = endedAt - Math.max(typedAt, touchedAt) < AT_DESK_MS;
  return wasNear && now - endedAt < WATCH_MS ? "undecided" : "nobody";
}
