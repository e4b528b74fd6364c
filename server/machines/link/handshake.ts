// Three lines of JSON come before HTTP/2: the greeting of the end that ssh reached, the hello of the end that
// ran it, and the verdict. Neither end is trusted with wording: a refusal is a code.
import { randomUUID } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { z } from "zod";
import { MachineName, Side } from "../../../shared/machines/contract.ts";
import { MAX_LINK_MESSAGE_BYTES } from "../../../shared/machines/limits.ts";
import { parseJson } from "../../platform/json.ts";
import { readLine } from "./wire.ts";

/** Tells a server that has reached itself. A copied data folder does not share it. */
export const THIS_SERVER = randomUUID();

/** Every version must be able to read this much of a greeting, so that a mismatch can be named. */
export const Versioned = z.object({ version: z.string().regex(/^[\w.+-]{1,40}$/) });

export const Refusal = z.object({
  refused: z.enum([
    "stopped",
    "frozen",
    "version",
    "forgotten",
    "has_home",
    "is_home",
    "name_taken",
    "other_name",
    "full",
  ]),
  /** With `has_home`: that home. */
  name: MachineName.optional(),
  /** With `has_home`, and only to a caller whose key may act as the home: that link's token. */
  token: z.uuid().optional(),
});
export type Refusal = z.infer<typeof Refusal>;

export const Greeting = Versioned.extend({
  server: z.uuid(),
  name: MachineName,
  /** The side that the caller's key may take. */
  callerSide: Side,
  restricted: z.boolean(),
});
export type Greeting = z.infer<typeof Greeting>;

export const Hello = Versioned.extend({
  token: z.uuid(),
  /** Only for a new link: the caller's name, and whether a person chose it. */
  introduce: z.object({ name: MachineName, chosen: z.boolean() }).optional(),
});
export type Hello = z.infer<typeof Hello>;

/** `name` is what the caller is called at the other end. */
export const Verdict = z.union([Refusal, z.object({ name: MachineName })]);
export type Verdict = z.infer<typeof Verdict>;

export function writeMessage(stream: Writable, message: object): Promise<void> {
  return new Promise((resolve) => stream.write(`${JSON.stringify(message)}\n`, () => resolve()));
}

/** Undefined if the stream ends, or brings anything else. */
export async function readMessage<S extends z.ZodType>(
  stream: Readable,
  schema: S,
): Promise<z.output<S> | undefined> {
  return parseJson((await readLine(stream, MAX_LINK_MESSAGE_BYTES)) ?? "", schema);
}
