import type { Answer } from "../../../../shared/inbox/contract.ts";
import type { ToolCall } from "../calls/tools.ts";
import { MANUAL_MODE } from "../screen/modes.ts";

/**
 * The mode is always named. Left to itself, Claude Code goes back to the last one that Shift+Tab passed
 * on its way to plan mode. An allow carries no message, so a note goes along as an edit of the plan.
 */
export function approvePlan({ input }: ToolCall, { mode = MANUAL_MODE, message }: Answer): object {
  const noted = message && { plan: `${input.plan}\n\n## Note from the user, on approving\n\n${message}` };
  return {
    behavior: "allow",
    updatedInput: { ...input, ...noted },
    updatedPermissions: [{ type: "setMode", mode, destination: "session" }],
  };
}
