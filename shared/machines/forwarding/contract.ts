import { z } from "zod";

/** Why a machine whose link is up shows nothing new: it is locked, or its state was refused. */
export const MachineFault = z.object({
  /** The machine's. */
  id: z.string(),
  code: z.enum(["machine_locked", "machine_bad_reply"]),
  message: z.string(),
});
export type MachineFault = z.infer<typeof MachineFault>;

export const FORWARDING_STATE = { machineFaults: z.array(MachineFault) };

/** What the home asks of a machine by itself, with no device behind it. */
export interface MachineCall<Body extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  name: string;
  body: Body;
  reply: Reply;
}

/** What a machine tells its home, beside its live state. */
export interface MachineNews<Schema extends z.ZodType = z.ZodType> {
  name: string;
  schema: Schema;
}

/** A stream of bytes that the home opens to a machine. `schema` is of what it is opened with. */
export type MachineStream<Schema extends z.ZodType = z.ZodType> = MachineNews<Schema>;
