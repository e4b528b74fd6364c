import { z } from "zod";

type Node = z.core.JSONSchema.JSONSchema;

function bounds(node: Node): string {
  const stated = (limit: unknown): limit is number =>
    typeof limit === "number" && Math.abs(limit) < Number.MAX_SAFE_INTEGER;
  const most = [node.maxLength, node.maxItems, node.maximum].find(stated);
  return most === undefined ? "" : ` ≤ ${most}`;
}

/** Writes schemas much as TypeScript would. One that has a name is written as that name. */
export class Shapes {
  readonly #names: Map<unknown, string>;
  /** The named schemas that have been mentioned, with their own shapes. */
  readonly mentioned = new Map<string, string>();

  constructor(names = new Map<unknown, string>()) {
    this.#names = names;
  }

  of(schema: z.ZodType, io: "input" | "output"): string {
    const override = ({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: Node }): void => {
      jsonSchema.title = this.#names.get(zodSchema);
    };
    return this.#write(z.toJSONSchema(schema, { io, unrepresentable: "any", override }), new Map());
  }

  #write(node: Node, definitions: Map<string, Node>): string {
    for (const [id, defined] of Object.entries(node.$defs ?? {}))
      definitions.set(`#/$defs/${id}`, defined as Node);
    const { title, $ref, ...plain } = node;
    if ($ref) {
      const target = definitions.get($ref);
      // Without its own entry, a schema that holds itself ends here.
      const others = new Map([...definitions].filter(([ref]) => ref !== $ref));
      return target ? this.#write(target, others) : "…";
    }
    if (!title) return this.#spell(plain, (child) => this.#write(child as Node, definitions));
    if (!this.mentioned.has(title)) this.mentioned.set(title, "").set(title, this.#write(plain, definitions));
    return title;
  }

  #spell(node: Node, write: (child: unknown) => string): string {
    const choices = node.enum ?? (node.const === undefined ? undefined : [node.const]);
    if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
    const variants = node.oneOf ?? node.anyOf;
    if (variants) return variants.map(write).join(" | ");
    if (node.type === "array")
      return `[${(node.prefixItems ?? [node.items ?? {}]).map(write).join(", ")}]${bounds(node)}`;
    if (node.type !== "object") return `${[node.type ?? "any"].flat().join(" | ")}${bounds(node)}`;
    const fields = Object.entries(node.properties ?? {}).map(
      ([name, child]) => `${name}${node.required?.includes(name) ? "" : "?"}: ${write(child)}`,
    );
    const rest = node.additionalProperties ? [`…: ${write(node.additionalProperties)}`] : [];
    return `{${[...fields, ...rest].join(", ")}}`;
  }
}
