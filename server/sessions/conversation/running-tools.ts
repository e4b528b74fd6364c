import type { RunningTool } from "../../../shared/sessions/conversation/contract.ts";
import { MAX_RUNNING_TOOLS } from "../../../shared/sessions/conversation/limits.ts";
import type { AgentEvent } from "../../agents/session.ts";

/** The calls of a session and its subagents that have begun and not ended, after one more event. */
export function runningAfter(
  tools: RunningTool[],
  { happening, subagent = null }: Pick<AgentEvent, "happening" | "subagent">,
  now: number,
): RunningTool[] {
  switch (happening.type) {
    case "tool-started": {
      if (!happening.callId) return tools;
      const tool = { id: happening.callId, title: happening.title, since: now, subagent };
      return [...tools, tool].slice(-MAX_RUNNING_TOOLS);
    }
    case "tool-ran":
      return tools.filter(({ id }) => id !== happening.callId);
    case "batch-ended":
      return tools.filter(({ id }) => !happening.callIds.includes(id));
    case "stopped":
    case "failed":
    case "interrupted":
    case "subagent-stopped":
      // A background subagent works on after its parent's turn.
      return tools.filter((tool) => tool.subagent?.id !== subagent?.id);
    case "started":
    case "exited":
      return [];
    default:
      return tools;
  }
}
