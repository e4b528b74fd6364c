import { z } from "zod";

type Node = z.core.JSONSchema.JSONSchema;

export const jsonSchemaOf = (schema: z.ZodType) =>
  z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) as Node;

export const variantsOf = (node: Node) => (node.oneOf ?? node.anyOf ?? [node]) as Node[];

/** The smallest value of a schema's shape. It does not try to fit a pattern. */
export function sampleOf(schema: Node): unknown {
  const [node] = variantsOf(schema);
  if (node.const !== undefined || node.enum) return node.const ?? node.enum?.[0];
  switch (node.type) {
    case "object":
      return Object.fromEntries(
        (node.required ?? []).map((name) => [name, sampleOf(node.properties?.[name] as Node)]),
      );
    case "array":
      return Array.from({ length: node.minItems ?? 0 }, () => sampleOf(node.items as Node));
    case "string":
      return node.format === "uri" ? "https://127.0.0.1/" : "a".repeat(node.minLength || 1);
    case "boolean":
      return true;
    default:
      return Math.max(1, node.minimum ?? 1);
  }
}

/** For each stated maximum in a schema, a value that is one past it and otherwise small. */
export function* pastEachEdge(
  schema: Node,
  path: (string | number)[] = [],
): Generator<{ field: string; value: unknown }> {
  for (const node of variantsOf(schema)) {
    const field = path.join(".");
    const base = sampleOf(node);
    if (node.maxLength) yield { field, value: String(base).padEnd(node.maxLength + 1, "a") };
    if (node.maxItems) yield { field, value: Array(node.maxItems + 1).fill(sampleOf(node.items as Node)) };
    if (node.maximum && node.maximum < Number.MAX_SAFE_INTEGER) yield { field, value: node.maximum + 1 };
    for (const [name, child] of Object.entries(node.properties ?? {})) {
      for (const past of pastEachEdge(child as Node, [...path, name]))
        yield { ...past, value: { ...(base as object), [name]: past.value } };
    }
    for (const past of node.items ? pastEachEdge(node.items as Node, [...path, 0]) : [])
      yield { ...past, value: [past.value] };
  }
}
