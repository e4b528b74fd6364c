import { z } from "zod";
import type { Answer } from "../../../../shared/inbox/contract.ts";
import type { FormDetail } from "../../../../shared/inbox/form.ts";
import { formFields } from "../../mcp-form.ts";
import { edgeRows, readScreen, squash } from "../screen/screen.ts";

const Elicitation = z.object({
  mcp_server_name: z.string(),
  message: z.string(),
  mode: z.literal("form").optional(),
  requested_schema: z.unknown(),
});

/** Undefined for a request that is no form, such as one to open a URL. That is left to its dialog. */
export function formIn(payload: unknown): FormDetail | undefined {
  const asked = Elicitation.safeParse(payload).data;
  const fields = asked && formFields(asked.requested_schema);
  return fields && { server: asked.mcp_server_name, message: asked.message, fields };
}

/** What a form's hook prints. `before` answers with no form shown. `after` replaces the terminal's answer. */
export function formReply(hook: "before" | "after", { decision, values = {} }: Answer): string {
  const hookEventName = hook === "before" ? "Elicitation" : "ElicitationResult";
  const result = decision === "deny" ? { action: "decline" } : { action: "accept", content: values };
  return JSON.stringify({ hookSpecificOutput: { hookEventName, ...result } });
}

/** The terminal cuts a long message short. */
const COMPARED_CHARACTERS = 60;

export function showsForm(screen: string, { server, message }: FormDetail): boolean {
  if (readScreen(screen).showing !== "dialog") return false;
  const lines = screen.split("\n");
  const shown = squash(lines.slice((edgeRows(lines).at(-1) ?? 0) + 1).join("\n"));
  const start = message.split("\n", 1)[0]?.slice(0, COMPARED_CHARACTERS);
  return shown.startsWith(squash(`MCP server “${server}” requests your input ${start}`));
}
