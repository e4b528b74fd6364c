import { z } from "zod";
import type { Machine } from "../../../shared/machines/contract.ts";
import { MAX_FAR_ID_CHARACTERS } from "../../../shared/machines/forwarding/limits.ts";
import { farId } from "../../../shared/machines/ids.ts";
import { Instant, OwnedId, Owner, Stale } from "../../../shared/platform/contract.ts";

/** The parts of a zod definition that hold other schemas: one, a list of them, or an object's shape. */
const INNER = ["shape", "element", "items", "options", "innerType", "valueType", "catchall", "left", "right"];

/** Ids end up in links and paths, where a slash or a dot segment would lead to another machine's thing. */
const FarId = z
  .string()
  .max(MAX_FAR_ID_CHARACTERS)
  .regex(/^[^/\\?#]+$/);

/** A page throws on a time outside the range of a Date. */
const asDate = (time: number): number => Math.min(Math.max(time, -8e15), 8e15);

/** Parses what one machine sends, and puts it into the home's terms: its ids, its name and its clock. */
export class Reader {
  /** How far the machine's clock is taken to be ahead. */
  aheadMs = 0;
  readonly #adapted: Map<z.ZodType, z.ZodType>;

  constructor({ id, name }: Pick<Machine, "id" | "name">) {
    const always = (value: unknown): z.ZodType =>
      z
        .unknown()
        .optional()
        .transform(() => value);
    this.#adapted = new Map<z.ZodType, z.ZodType>([
      [OwnedId, FarId.transform((own) => farId(id, own))],
      [Instant, z.number().transform((at) => asDate(at - this.aheadMs))],
      [Owner, always(name)],
      [Stale, z.undefined().optional()],
    ]);
  }

  /** Undefined if it does not fit. */
  read<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> | undefined {
    return this.#adapt(schema).safeParse(value).data as z.output<Schema> | undefined;
  }

  #adapt(schema: z.ZodType): z.ZodType {
    const adapted = this.#adapted.get(schema) ?? this.#copy(schema);
    this.#adapted.set(schema, adapted);
    return adapted;
  }

  #copy(schema: z.ZodType): z.ZodType {
    // Left out or not, the machine has no say in whose it is.
    if (schema instanceof z.ZodOptional && schema.unwrap() === Owner) return this.#adapt(Owner);
    const within = (part: object): object => {
      if (part instanceof z.ZodType) return this.#adapt(part);
      if (Array.isArray(part)) return part.map(within);
      return Object.fromEntries(Object.entries(part).map(([name, field]) => [name, within(field)]));
    };
    const definition = schema.def as unknown as Record<string, object | undefined>;
    const changes = INNER.flatMap((name) => (definition[name] ? [[name, within(definition[name])]] : []));
    return changes.length ? schema.clone({ ...schema.def, ...Object.fromEntries(changes) }) : schema;
  }
}
