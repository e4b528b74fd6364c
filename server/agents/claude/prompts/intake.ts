import { existsSync } from "node:fs";
import { PAGE_SCAN_BYTES } from "../../../../shared/sessions/conversation/limits.ts";
import { SIGN_WITHIN_MS } from "../../../../shared/terminal/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { readLines } from "../../../platform/lines.ts";
import { tries } from "../../../platform/poll.ts";
import type { AgentSession } from "../../session.ts";
import { isCommand } from "../screen/prompt-text.ts";
import { type Intake, readIntake } from "../transcript/prompt-records.ts";
import type { PromptTypist } from "./typist.ts";

const LOOK_AGAIN_MS = 40;

/** How far a transcript may trail the screen and the hooks. */
const TRANSCRIPT_LAG_MS = 1000;

const TAKEN: Intake = { outcome: "taken" };

/** A prompt whose Enter has been pressed. */
interface Submitted {
  session: AgentSession;
  typist: PromptTypist;
  sent: string;
  since: number;
  /** Whether a hook has told of it. */
  isHeard(): boolean;
}

/** What a transcript says became of a prompt that was submitted at `since`, if it says anything yet. */
export async function findIntake(
  path: string | null,
  sent: string,
  since: number,
): Promise<Intake | undefined> {
  let scanned = 0;
  let earliest: Intake | undefined;
  for await (const { text, start, end } of path ? readLines(path) : []) {
    const record = readIntake(text, sent);
    scanned += end - start;
    if ((record && record.at < since) || scanned > PAGE_SCAN_BYTES) break;
    // A refusal does not name its prompt, so a later one may be of another.
    earliest = record?.intake ?? earliest;
  }
  return earliest;
}

/**
 * Undefined if the agent gives no sign. The transcript decides where it can, since another hook may
 * still block a prompt that ours has heard.
 */
export async function awaitIntake({
  session,
  typist,
  sent,
  since,
  isHeard,
}: Submitted): Promise<Intake | undefined> {
  let signAt = Infinity;
  for await (const _ of tries(SIGN_WITHIN_MS, LOOK_AGAIN_MS)) {
    const path = session.transcriptPath;
    const intake = await findIntake(path, sent, since);
    if (intake) return intake;
    if (session.ending) return isCommand(sent) ? TAKEN : undefined;
    const screen = await typist.followEnter().catch(() => "unclear");
    // A command that opens a picker, or runs for a while, is recorded only when it ends.
    const isRunning = isCommand(sent) && screen === "moved-on";
    if (isHeard() || isRunning) signAt = Math.min(signAt, steadyNow());
    const expectsRecord = isHeard() && path && existsSync(path);
    if (!expectsRecord && steadyNow() > signAt + TRANSCRIPT_LAG_MS) break;
  }
  return signAt < Infinity ? TAKEN : undefined;
}
