import { z } from "zod";
import type { FormDetail } from "../../../../shared/inbox/form.ts";
import { steadyNow, toSteady } from "../../../platform/clock.ts";
import { parseJson } from "../../../platform/json.ts";
import type { TurnHappening } from "../../session.ts";
import { formIn } from "../calls/forms.ts";
import type { ToolCall } from "../calls/tools.ts";
import { isHeadless, LOOP_ENTRYPOINT } from "../transcript/entrypoints.ts";
import { describeFailure } from "../transcript/failures.ts";
import { typedByPerson } from "../transcript/text.ts";

/** As the neutral `Happening`, with each call in full. */
export type Happening =
  | TurnHappening
  | { type: "tool-started"; callId: string | null; call: ToolCall }
  | { type: "tool-ran"; callId: string | null; call: ToolCall }
  | { type: "asked"; call: ToolCall }
  | { type: "form-asked"; form: FormDetail }
  /** The terminal's form was left. `cancelled`: by Esc. */
  | { type: "form-closed"; server: string | null; cancelled: boolean }
  /** `byRefusal`: by a No or an Esc in a permission dialog. */
  | { type: "interrupted"; byRefusal: boolean };

export interface HookEvent {
  pid: number | null;
  /** What the process's environment claims. It may have been inherited from another terminal. */
  tmux: { socket: string; pane: string } | null;
  /** Set while the hook waits for a reply. It stays the same when the script asks again. */
  askId: string | null;
  /** The latest that the script can have started, by `steadyNow`. Its own clock tells only seconds. */
  askedBy: number;
  /** The script has asked before, and lost its connection. */
  askedBefore: boolean;
  /** Run with `-p`, or by a program: nobody is there to be asked. */
  headless: boolean;
  isLoopRun: boolean;
  /** Claude Code's own session id, which /clear and --resume change. */
  conversationId: string;
  cwd: string | null;
  /** Where the session began. */
  projectDir: string | null;
  transcriptPath: string | null;
  /** The permission mode, in the events that name it. */
  mode: string | null;
  subagent: { id: string; type: string } | null;
  happening: Happening;
  /** As Claude Code sent it. */
  payload: unknown;
}

const Text = z.string().nullable().catch(null);
const List = z.array(z.unknown()).catch([]);

const Payload = z.looseObject({
  hook_event_name: z.string(),
  session_id: z.string().regex(/^[\w.-]{1,128}$/),
  cwd: Text,
  transcript_path: Text,
  permission_mode: Text,
  agent_id: Text,
  agent_type: Text,
  prompt: Text,
  source: Text,
  reason: Text,
  trigger: Text,
  error: Text,
  notification_type: Text,
  mcp_server_name: Text,
  action: Text,
  last_assistant_message: Text,
  tool_name: Text,
  tool_use_id: Text,
  tool_input: z.record(z.string(), z.unknown()).nullable().catch(null),
  tool_calls: z.array(z.object({ tool_use_id: z.string() })).catch([]),
  permission_suggestions: z.array(z.unknown()).optional().catch(undefined),
  background_tasks: List,
});

function toHappening(payload: z.infer<typeof Payload>): Happening | undefined {
  const { tool_name: tool, tool_input: input, tool_use_id: callId } = payload;
  const call = tool && input ? { tool, input } : undefined;
  switch (payload.hook_event_name) {
    case "SessionStart":
      return payload.source === "compact" ? undefined : { type: "started" };
    case "SessionEnd":
      return payload.reason === "clear" || payload.reason === "resume" ? undefined : { type: "exited" };
    case "UserPromptSubmit":
      return { type: "prompted", text: typedByPerson(payload.prompt) };
    case "PreToolUse":
      return call && { type: "tool-started", callId, call };
    case "PostToolUse":
    case "PostToolUseFailure":
      return call && { type: "tool-ran", callId, call };
    case "PostToolBatch":
      return { type: "batch-ended", callIds: payload.tool_calls.map((ended) => ended.tool_use_id) };
    case "PermissionRequest": {
      const offer = { suggestions: payload.permission_suggestions, cwd: payload.cwd ?? undefined };
      return call && { type: "asked", call: { ...call, ...offer } };
    }
    case "Elicitation": {
      const form = formIn(payload);
      return form && { type: "form-asked", form };
    }
    case "ElicitationResult":
      return { type: "form-closed", server: payload.mcp_server_name, cancelled: payload.action === "cancel" };
    case "Notification":
      if (payload.notification_type === "idle_prompt") return { type: "left-idle" };
      return /^(agent_needs_input|elicitation_dialog)$/.test(payload.notification_type ?? "")
        ? { type: "needs-person" }
        : undefined;
    case "Stop":
      return {
        type: "stopped",
        backgroundTasks: payload.background_tasks.length,
        reply: payload.last_assistant_message,
      };
    case "StopFailure":
      return { type: "failed", reason: describeFailure(payload.error) };
    case "Interrupt":
      return { type: "interrupted", byRefusal: payload.reason === "permission_denied" };
    case "PreCompact":
      return { type: "compacting" };
    case "PostCompact":
      return { type: "compacted", turnGoesOn: payload.trigger === "auto" };
    case "SubagentStop":
      return { type: "subagent-stopped" };
    default:
      return undefined;
  }
}

const PAYLOAD_MARK = "&payload&";

/** Reads what the hook script sends. Undefined for an event that is unknown, of no interest or not understood. */
export function parseHookEvent(body: string): HookEvent | undefined {
  const mark = body.indexOf(PAYLOAD_MARK);
  const form = Object.fromEntries(new URLSearchParams(body.slice(0, Math.max(0, mark))));
  const payload = parseJson(body.slice(mark + PAYLOAD_MARK.length), Payload);
  const happening = payload && toHappening(payload);
  if (!happening) return undefined;
  const socket = /^(.+),\d+,-?\d+$/.exec(form.tmux ?? "")?.[1];
  return {
    pid: /^[1-9]\d{0,8}$/.test(form.pid ?? "") ? Number(form.pid) : null,
    tmux: socket ? { socket, pane: form.pane ?? "" } : null,
    askId: form.ask ?? null,
    askedBy: Math.min(steadyNow(), toSteady((Number(form.ask?.split("-")[1]) + 1) * 1000) || Infinity),
    askedBefore: form.again === "1",
    headless: isHeadless(form.entrypoint),
    isLoopRun: form.entrypoint === LOOP_ENTRYPOINT,
    conversationId: payload.session_id,
    cwd: payload.cwd,
    projectDir: form.project || null,
    transcriptPath: payload.transcript_path,
    mode: payload.permission_mode,
    subagent: payload.agent_id ? { id: payload.agent_id, type: payload.agent_type || "subagent" } : null,
    happening,
    payload,
  };
}

/** The prompt that a hook tells of, with the tags that say which parts were pasted. */
export function promptIn({ payload }: HookEvent): string {
  return z.object({ prompt: Text }).parse(payload).prompt ?? "";
}
