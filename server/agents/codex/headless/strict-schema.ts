// OpenAI's API takes only a schema in which every field is required. One that may be left out becomes nullable.

interface Schema {
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  [keyword: string]: unknown;
}

export function strictSchema(given: object): Schema {
  const { $schema: _, properties, required = [], items, ...rest } = given as Schema;
  if (items) return { ...rest, items: strictSchema(items) };
  if (!properties) return rest;
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    required.includes(name) ? strictSchema(field) : { anyOf: [strictSchema(field), { type: "null" }] },
  ]);
  return {
    ...rest,
    properties: Object.fromEntries(fields),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

/** A result as the first schema has it. Undefined for a message that is not JSON. */
export function parseStrictResult(text: string): unknown {
  try {
    return JSON.parse(text, (_, value) => value ?? undefined);
  } catch {
    return undefined;
  }
}
