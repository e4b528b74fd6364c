import type { Answer, AnswerPath } from "../../../../shared/inbox/contract.ts";
import type { ScreenReading } from "../screen/screen.ts";
import { isWaiting, LAG_MS, pathOf, RECONNECT_MS, type Request } from "./request.ts";

export interface Attempt {
  answer: Answer;
  /** The path on the card that was answered. */
  shownPath: AnswerPath;
  /** When the answer came. */
  since: number;
  /** As it has just been observed. */
  screen: ScreenReading | undefined;
}

/** Which way a device's answer may go now. `wait`: observe again, and ask again. */
export function routeOf(
  request: Request | undefined,
  { answer, shownPath, since, screen }: Attempt,
  now: number,
): "hook" | "keys" | "wait" | "refuse" {
  if (!request || !isWaiting(request)) return "refuse";
  if (pathOf(request, now) !== "direct") {
    // The rule that "always" saves depends on the path, and must be the one that was shown.
    const savesUnseenRule = answer.decision === "always" && shownPath !== "screen";
    return request.dialog && !savesUnseenRule ? "keys" : "refuse";
  }
  // A dialog that has just left the screen was answered there, and the file is about to say so.
  const vanished = request.seen && screen?.showing === "prompt" && now - since < LAG_MS;
  if (request.hookOpen && !vanished) return "hook";
  return now - since < RECONNECT_MS + LAG_MS ? "wait" : "refuse";
}
