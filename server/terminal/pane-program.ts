import { AppError } from "../../shared/errors.ts";
import { ECHO_WITHIN_MS } from "../../shared/terminal/limits.ts";
import { PromptTypist } from "../agents/claude/prompts/typist.ts";
import { isClaudeProcess } from "../agents/claude/sessions/session-files.ts";
import { poll } from "../platform/poll.ts";
import { listProcesses } from "../platform/processes.ts";
import { run } from "../platform/run.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Tracked } from "../sessions/sessions.ts";
import { capturePane } from "../tmux/capture.ts";
import { typeInPane } from "../tmux/input.ts";
import { type PaneRef, paneKey } from "../tmux/panes.ts";

const LOOK_AGAIN_MS = 40;

/** A program that shows nothing of a paste for this long gets its Enter anyway. */
const SILENT_PROGRAM_MS = 1500;

/** False for a pane with a shell or another program. An agent that is still starting counts. */
export async function runsAgent({ sessions, reconciler }: Tracking, session: Tracked): Promise<boolean> {
  const pane = sessions.paneOf(session.id);
  if (session.view.agent || (await new PromptTypist(pane).seesAgent())) return true;
  const processes = await listProcesses();
  return [...processes.values()].filter(isClaudeProcess).some(({ pid }) => {
    const holder = reconciler.panes.holding(pid, processes);
    return holder && paneKey(holder.ref) === paneKey(pane);
  });
}

/** Whether a process runs, and is the one that its terminal gives keys to. */
async function hasKeyboard(pid: number): Promise<boolean> {
  const state = await run("ps", ["-o", "stat=", "-p", String(pid)], { env: { PATH: "/bin:/usr/bin" } }).catch(
    () => "",
  );
  return /^[^TZ]\S*\+/.test(state.trim());
}

/** The screen alone cannot tell: a suspended agent's box stays on it, above a shell that would run the text. */
export async function checkAgentIsInFront(
  { reconciler }: Tracking,
  { process }: Tracked,
  typist: PromptTypist,
): Promise<void> {
  if (!process) return;
  if (!(await hasKeyboard(process.pid))) throw new AppError("agent_not_in_front");
  const isShown = async (): Promise<boolean> => !reconciler.reports.get(process.pid)?.outOfSight;
  if (await isShown()) return;
  await typist.leaveAgentsView();
  if (!(await poll(isShown, ECHO_WITHIN_MS, LOOK_AGAIN_MS))) throw new AppError("not_at_prompt");
}

/** For a program that is no agent, and so can give no sign of what it took. */
export async function typeIntoProgram(pane: PaneRef, text: string): Promise<void> {
  const before = await capturePane(pane);
  await typeInPane(pane, text.replace(/\r\n?/g, "\n"), { bracketed: true });
  // An Enter that comes while a program still takes a paste in can be lost.
  await poll(async () => (await capturePane(pane)).text !== before.text, SILENT_PROGRAM_MS, LOOK_AGAIN_MS);
  await typeInPane(pane, "\r");
}
