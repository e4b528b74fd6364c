import { z } from "zod";
import { type FormField, FormValue } from "../../shared/inbox/form.ts";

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

const RequestedSchema = z.object({
  properties: z.record(z.string(), Property).default({}),
  required: z.array(z.string()).default([]),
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

/** The fields that an MCP server's schema asks for. Undefined for one that no form can show. */
export function formFields(requestedSchema: unknown): FormField[] | undefined {
  const schema = RequestedSchema.safeParse(requestedSchema).data;
  return (
    schema &&
    Object.entries(schema.properties).map(([name, one]) => toField(name, one, schema.required.includes(name)))
  );
}
