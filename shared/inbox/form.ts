import { z } from "zod";
import { MAX_MESSAGE_CHARACTERS } from "../platform/limits.ts";

const Text = z.string().max(MAX_MESSAGE_CHARACTERS);

export const FormValue = z.union([Text, z.number(), z.boolean(), z.array(Text)]);
export type FormValue = z.infer<typeof FormValue>;

export const FormField = z.object({
  name: z.string(),
  label: z.string(),
  description: z.string(),
  type: z.enum(["text", "email", "url", "date", "time", "number", "integer", "boolean", "choice", "choices"]),
  required: z.boolean(),
  options: z.array(z.object({ value: z.string(), label: z.string() })),
  /** Of a number's value, a text's length, or the count of choices. */
  min: z.number().optional(),
  max: z.number().optional(),
  initial: FormValue.optional(),
});
export type FormField = z.infer<typeof FormField>;

/** What an MCP server asks of a person. */
export const FormDetail = z.object({ server: z.string(), message: z.string(), fields: z.array(FormField) });
export type FormDetail = z.infer<typeof FormDetail>;

const TYPES: Record<FormField["type"], [schema: z.ZodType, expected: string]> = {
  text: [z.string(), "text"],
  email: [z.email(), "an email address"],
  url: [z.url(), "a URL"],
  date: [z.iso.date(), "a date, such as 2030-12-31"],
  time: [z.iso.datetime({ offset: true }), "a date and time, such as 2030-12-31T09:00:00Z"],
  number: [z.number(), "a number"],
  integer: [z.int(), "a whole number"],
  boolean: [z.boolean(), "yes or no"],
  choice: [z.string(), "one of its options"],
  choices: [z.array(z.string()), "some of its options"],
};

/** Why a value does not fit its field, if it does not. */
export function fieldProblem(field: FormField, value: FormValue | undefined): string | undefined {
  const { label, type, options, min = -Infinity, max = Infinity } = field;
  if (value === undefined) return field.required ? `${label} is required.` : undefined;
  const [schema, expected] = TYPES[type];
  const isOffered = (picked: unknown): boolean => options.some((option) => option.value === picked);
  if (!schema.safeParse(value).success || (options.length && ![value].flat().every(isOffered)))
    return `${label} takes ${expected}.`;
  if (typeof value === "boolean") return undefined;
  const size = typeof value === "number" ? value : [...value].length;
  const unit = typeof value === "number" ? "" : type === "choices" ? " options" : " characters";
  if (size < min) return `${label} takes at least ${min}${unit}.`;
  return size > max ? `${label} takes at most ${max}${unit}.` : undefined;
}

export function formProblem(fields: FormField[], values: Record<string, FormValue>): string | undefined {
  const given = new Map(Object.entries(values));
  const unknown = [...given.keys()].find((name) => !fields.some((field) => field.name === name));
  if (unknown !== undefined) return `This form has no field "${unknown}".`;
  return fields.map((field) => fieldProblem(field, given.get(field.name))).find(Boolean);
}
