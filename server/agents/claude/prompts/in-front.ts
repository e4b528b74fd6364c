import { AppError } from "../../../../shared/errors.ts";
import { ECHO_WITHIN_MS } from "../../../../shared/terminal/limits.ts";
import { poll } from "../../../platform/poll.ts";
import { run } from "../../../platform/run.ts";
import type { AgentSession } from "../../session.ts";
import type { SessionFiles } from "../sessions/session-files.ts";
import type { PromptTypist } from "./typist.ts";

const LOOK_AGAIN_MS = 40;

/** Whether a process runs, and is the one that its terminal gives keys to. */
async function hasKeyboard(pid: number): Promise<boolean> {
  const state = await run("ps", ["-o", "stat=", "-p", String(pid)], { env: { PATH: "/bin:/usr/bin" } }).catch(
    () => "",
  );
  return /^[^TZ]\S*\+/.test(state.trim());
}

/** The screen alone cannot tell: a suspended agent's box stays on it, above a shell that would run the text. */
export async function checkAgentIsInFront(
  files: SessionFiles,
  { process }: AgentSession,
  typist: PromptTypist,
): Promise<void> {
  if (!process) return;
  if (!(await hasKeyboard(process.pid))) throw new AppError("agent_not_in_front");
  const isShown = async (): Promise<boolean> => !files.latest.get(process.pid)?.showsOtherView;
  if (await isShown()) return;
  await typist.leaveAgentsView();
  if (!(await poll(isShown, ECHO_WITHIN_MS, LOOK_AGAIN_MS))) throw new AppError("not_at_prompt");
}
