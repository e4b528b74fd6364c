// What an MCP server asks. Codex also puts its own approval of an MCP tool's call this way.
import { z } from "zod";
import { chosenOption } from "../../../../shared/inbox/role-needed.ts";
import { formFields } from "../../mcp-form.ts";
import { title } from "../threads/titles.ts";
import { type Ask, fieldsOf, leftToTerminal, permissionCard } from "./ask.ts";

const Params = z.object({
  serverName: z.string(),
  mode: z.string(),
  message: z.string().default(""),
  url: z.string().optional(),
  requestedSchema: z.unknown().optional(),
  _meta: z.unknown().optional(),
});

const ToolCall = z.object({
  codex_approval_kind: z.literal("mcp_tool_call"),
  tool_name: z.string(),
  tool_params: z.record(z.string(), z.unknown()).nullish(),
  persist: z.union([z.string(), z.array(z.string())]).nullish(),
});

/** The shorter first. */
const SCOPES = { session: "for this session", always: "in Codex's settings" };

const URL_OPTIONS = [
  { label: "I have opened it", meaning: "allow" as const },
  { label: "Decline", meaning: "deny" as const },
];

const DECLINE = { action: "decline" };

function askAboutTool(server: string, call: z.infer<typeof ToolCall>, message: string): Ask {
  const tool = `mcp__${server}__${call.tool_name}`;
  const [persist, scope] =
    Object.entries(SCOPES).find(([name]) => [call.persist].flat().includes(name)) ?? [];
  return {
    card: permissionCard(title(`${server} · ${call.tool_name}`), {
      tool,
      action: { type: "fields" },
      description: message,
      fields: fieldsOf(call.tool_params ?? {}),
      always: scope ? { rules: [tool], scope } : null,
    }),
    acts: [{ tool, type: "other" }],
    resultFor: ({ decision }) =>
      decision === "deny" ? DECLINE : { action: "accept", _meta: decision === "always" ? { persist } : null },
  };
}

export function askForMcpServer(params: unknown): Ask {
  const { serverName: server, mode, message, url, requestedSchema, _meta } = Params.parse(params);
  const heading = title(`${server}: ${message}`);
  const fields = mode === "form" ? formFields(requestedSchema) : undefined;
  const call = fields?.length === 0 && ToolCall.safeParse(_meta).data;
  if (call) return askAboutTool(server, call, message);
  if (fields) {
    return {
      card: { kind: "form", title: heading, detail: { server, message, fields } },
      acts: [],
      resultFor: ({ decision, values }) =>
        decision === "deny" ? DECLINE : { action: "accept", content: values },
    };
  }
  const text = `The MCP server “${server}” asks: ${message}`;
  if (mode !== "url" || !url) return leftToTerminal(text);
  return {
    card: { kind: "dialog", title: heading, detail: { text: `${text}\n\n${url}`, options: URL_OPTIONS } },
    acts: [],
    resultFor: (answer) =>
      chosenOption(URL_OPTIONS, answer)?.meaning === "allow" ? { action: "accept" } : DECLINE,
  };
}
