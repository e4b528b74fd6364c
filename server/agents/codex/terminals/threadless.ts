import { THREADLESS_LOOK_MS } from "../../../../shared/agents/limits.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { capturePane } from "../../../tmux/capture.ts";
import type { SessionHost } from "../../agent.ts";
import type { AgentSession } from "../../session.ts";
import { AGENT_NAME } from "../settings/home.ts";
import { readScreen } from "./processes.ts";

const APART = "This Codex is not on the shared app server, or shows another terminal's thread";

/**
 * Gives a state to a terminal in tmux that has no thread. It either asks something first, such as whether to
 * trust its folder, or runs apart, as with `-c` or another `CODEX_HOME`. One that resumes a thread which
 * another terminal shows looks the same.
 */
export function watchThreadless(sessions: SessionHost): void {
  /** By process, since a pane's session goes on with its next agent. */
  const looks = new WeakMap<object, { at: number; sawPrompt: boolean }>();
  const isThreadless = ({ view, conversationId, ending }: AgentSession): boolean =>
    view.agent === AGENT_NAME && !conversationId && !ending;

  sessions.on("looked", async (session) => {
    const { pane, process } = session;
    if (!isThreadless(session) || !pane || !process || session.trouble) return;
    const last = looks.get(process);
    if (last && steadyNow() - last.at < THREADLESS_LOOK_MS) return;
    const look = { at: steadyNow(), sawPrompt: false };
    looks.set(process, look);
    const screen = await capturePane(pane).catch(() => undefined);
    if (!screen || !isThreadless(session)) return;
    const showing = readScreen(screen.text);
    look.sawPrompt = showing === "prompt";
    // A thread follows its terminal's prompt within a moment, so one look proves nothing.
    if (showing !== "dialog")
      sessions.update(session, { status: null, trouble: look.sawPrompt && last?.sawPrompt ? APART : null });
    else if (!session.status)
      sessions.update(session, { status: { kind: "waiting", since: Date.now(), steadySince: steadyNow() } });
  });
}
