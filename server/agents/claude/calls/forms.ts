import { z } from "zod";
import type { Answer } from "../../../../shared/inbox/contract.ts";
import { type FormDetail, type FormField, FormValue } from "../../../../shared/inbox/form.ts";
import { edgeRows, readScreen, squash } from "../screen/screen.ts";

const Titled = z.array(z.object({ const: z.string(), title: z.string().optional() })).optional();
const Choices = z.object({
  enum: z.array(z.string()).optional(),
  enumNames: z.array(z.string()).optional(),
  oneOf: Titled,
  anyOf: Titled,
});
const Bound = z.number().optional();

/** The part of JSON Schema that MCP allows in a form. */
const Property = Choices.extend({
  type: z.enum(["string", "number", "integer", "boolean", "array"]),
  title: z.string().optional(),
  description: z.string().default(""),
  format: z.string().default(""),
  items: Choices.optional(),
  default: FormValue.optional().catch(undefined),
  minimum: Bound,
  maximum: Bound,
  minLength: Bound,
  maxLength: Bound,
  minItems: Bound,
  maxItems: Bound,
});

const Elicitation = z.object({
  mcp_server_name: z.string(),
  message: z.string(),
  mode: z.literal("form").optional(),
  requested_schema: z.object({
    properties: z.record(z.string(), Property).default({}),
    required: z.array(z.string()).default([]),
  }),
});

const FORMATS = new Map<string, FormField["type"]>([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
  ["date-time", "time"],
]);

function optionsOf(choices: z.infer<typeof Choices>): FormField["options"] {
  const titled = choices.oneOf ?? choices.anyOf;
  if (titled) return titled.map((option) => ({ value: option.const, label: option.title ?? option.const }));
  return choices.enum?.map((value, at) => ({ value, label: choices.enumNames?.[at] ?? value })) ?? [];
}

function toField(name: string, property: z.infer<typeof Property>, required: boolean): FormField {
  const { type, description } = property;
  const options = optionsOf(property.items ?? property);
  const textType = options.length ? "choice" : (FORMATS.get(property.format) ?? "text");
  return {
    name,
    label: property.title || name,
    description,
    type: type === "string" ? textType : type === "array" ? "choices" : type,
    required,
    options,
    min: property.minimum ?? property.minLength ?? property.minItems,
    max: property.maximum ?? property.maxLength ?? property.maxItems,
    initial: property.default,
  };
}

/** Undefined for a request that is no form, such as one to open a URL. That is left to its dialog. */
export function formIn(payload: unknown): FormDetail | undefined {
  const asked = Elicitation.safeParse(payload).data;
  if (!asked) return undefined;
  const { properties, required } = asked.requested_schema;
  const fields = Object.entries(properties).map(([name, one]) => toField(name, one, required.includes(name)));
  return { server: asked.mcp_server_name, message: asked.message, fields };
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
