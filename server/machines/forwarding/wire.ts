// What the two ends say to each other. Each stream of the link carries one HTTP/1.1 connection, so that a
// machine serves the home's calls and WebSockets with the same code as those at its own port.
import { z } from "zod";
import { Device } from "../../../shared/access/devices/contract.ts";
import { MERGED } from "../../../shared/live-state.ts";
import { parseJson } from "../../platform/json.ts";

export const STREAM_PATH = "/http";
/** The exception: bare bytes. A name follows, and what it is opened with is in the header. */
export const BYTES_PATH = "/bytes";
export const OPENED_WITH_HEADER = "pocketdeck-opened-with";
export const FEED_PATH = "/feed";
export const CALLS_PATH = "/calls";
export const VOUCHER_HEADER = "pocketdeck-voucher";

/** The home's word for who calls. `freshUntil` is by the machine's clock. No token or cookie goes with it. */
export const Voucher = z.object({ device: Device.optional(), freshUntil: z.number().optional() });
export type Voucher = z.infer<typeof Voucher>;

export const toHeader = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString("base64url");

export function fromHeader<Schema extends z.ZodType>(
  header: unknown,
  schema: Schema,
): z.output<Schema> | undefined {
  return parseJson(Buffer.from(String(header), "base64url").toString(), schema);
}

/** From the home. `items` are those of which it does not know the end, so that it can be told. */
export const FeedRequest = z.object({ items: z.array(z.string()) });
export type FeedRequest = z.infer<typeof FeedRequest>;

const collection = z.enum(MERGED);

/** From a machine: a `put` for each member, then `ready`, then the changes. */
export const FeedMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("put"), collection, value: z.unknown() }),
  z.object({ type: z.literal("remove"), collection, id: z.string() }),
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("locked") }),
  z.object({ type: z.literal("news"), name: z.string(), value: z.unknown() }),
]);
export type FeedMessage = z.infer<typeof FeedMessage>;
