import type { Agent } from "../agents/agent.ts";
import { paneOf } from "../agents/session.ts";
import { poll } from "../platform/poll.ts";
import { listProcesses } from "../platform/processes.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { ListedSession } from "../sessions/sessions.ts";
import { capturePane } from "../tmux/capture.ts";
import { typeInPane } from "../tmux/input.ts";
import { type PaneRef, paneKey } from "../tmux/panes.ts";

const LOOK_AGAIN_MS = 40;

/** A program that shows nothing of a paste for this long gets its Enter anyway. */
const SILENT_PROGRAM_MS = 1500;

/** Undefined for a pane with a shell or another program. An agent that is still starting counts. */
export async function agentIn(
  { agents, reconciler }: SessionParts,
  session: ListedSession,
): Promise<Agent | undefined> {
  if (session.agent) return agents.get(session.agent);
  const pane = paneOf(session);
  for (const agent of agents.all) if (await agent.prompts?.typing?.isInPane(pane)) return agent;
  const processes = await listProcesses();
  for (const process of processes.values()) {
    const agent = agents.running(process);
    const holder = agent && reconciler.panes.holding(process.pid, processes);
    if (holder && paneKey(holder.ref) === paneKey(pane)) return agent;
  }
  return undefined;
}

/** Types into a program that is no agent. Nothing can confirm that it took the text. */
export async function typeIntoProgram(pane: PaneRef, text: string): Promise<void> {
  const before = await capturePane(pane);
  await typeInPane(pane, text.replace(/\r\n?/g, "\n"), { bracketed: true });
  // An Enter that comes while a program still takes a paste in can be lost.
  await poll(async () => (await capturePane(pane)).text !== before.text, SILENT_PROGRAM_MS, LOOK_AGAIN_MS);
  await typeInPane(pane, "\r");
}
