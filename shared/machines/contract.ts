import { z } from "zod";
import { Done, Instant } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";
import { MAX_HOST_CHARACTERS, MAX_MACHINE_NAME_CHARACTERS } from "./limits.ts";

/** It is typed in commands and in authorized_keys, and never changes. */
export const MachineName = z
  .string()
  .trim()
  .toLowerCase()
  .min(1)
  .max(MAX_MACHINE_NAME_CHARACTERS)
  .regex(/^[a-z0-9][a-z0-9._-]*$/, "must start with a-z or 0-9, and hold only those, dots, _ and -");

/** As `ssh` takes it: an alias, `user@host`, or `ssh://user@host:port`. */
export const SshHost = z
  .string()
  .trim()
  .min(1)
  .max(MAX_HOST_CHARACTERS)
  .regex(/^(?!-)(?!.*(@|\/\/)-)/, "must not start with a dash. Put ssh's options in ~/.ssh/config")
  .regex(/^[\p{L}\p{M}\p{N}@:/%+._[\]-]*$/u, "must be one word, such as desktop or me@desktop.local");

/** The other end of a link: at the home one of its machines, and on a machine its home. */
export const Machine = z.object({
  /** Chosen by this end, so that the other cannot pass for a third. */
  id: z.string(),
  name: z.string(),
  /** `connecting` lasts only for the first try after a start. `down` is asleep, frozen, stopped or cut off. */
  state: z.enum(["connecting", "up", "down"]),
  /** When it got into that state. */
  since: Instant,
  /** The link's round trip. Null unless it is up. */
  delayMs: z.number().nullable(),
  /** Why it is down, with the fix. A listing also says here why one that is up cannot be used. */
  problem: z.object({ code: z.string(), message: z.string() }).nullable(),
  /** What this end gives to `ssh`. Null if the other end runs `ssh`. */
  host: z.string().nullable(),
});
export type Machine = z.infer<typeof Machine>;

export const ThisMachine = z.object({
  id: z.literal("this"),
  name: z.string(),
  /** The home that shows this machine, if it has one. It then has no machines of its own. */
  home: Machine.nullable(),
});
export type ThisMachine = z.infer<typeof ThisMachine>;

export const MACHINE_STATE = {
  /** The other machines that this home shows. */
  machines: z.array(Machine),
  /** Always has one member. */
  thisMachine: z.array(ThisMachine),
};

export const Listing = z.object({ name: z.string(), home: Machine.nullable(), machines: z.array(Machine) });
export type Listing = z.infer<typeof Listing>;

const NewLink = z.object({
  host: SshHost,
  /** For the machine that the home will show. The default comes from `host`, or from its host name. */
  name: MachineName.optional(),
});
const OneMachine = z.object({ machine: Machine });

/** Which end of a link. */
export const Side = z.enum(["home", "machine"]);
export type Side = z.infer<typeof Side>;

/** What the command that `ssh` ran says of whoever ran it. */
export const Caller = z.object({
  side: Side,
  /** The one machine that the caller may be. */
  name: MachineName.optional(),
  /** Whether sshd ran it as a forced command. */
  restricted: z.boolean(),
});
export type Caller = z.infer<typeof Caller>;

export const MACHINE_ROUTES = {
  "GET /api/machines": { access: "view", reach: "home", reply: Listing },
  /** Ends the link for good. The machine goes on alone. */
  "DELETE /api/machines/:id": { access: "full", reach: "home", reply: Done },
  "GET /local/machines": { access: "local", reply: Listing },
  /** Runs `ssh`, and makes this the home of the machine that it reaches. */
  "POST /local/machines": { access: "local", body: NewLink, reply: OneMachine },
  /** Runs `ssh`, and makes the machine that it reaches the home of this one. */
  "POST /local/machines/home": {
    access: "local",
    body: NewLink,
    reply: OneMachine.extend({
      /** What the home calls this machine. */
      name: z.string(),
      /** Whether the home holds the ssh key to a forced command. */
      restricted: z.boolean(),
    }),
  },
  /** For the command that `ssh` runs. `CONNECT /TICKET` on the socket then makes that connection a link, once. */
  "POST /local/machines/tickets": {
    access: "local",
    audit: false,
    body: Caller,
    reply: z.object({ ticket: z.string() }),
  },
  /** Takes a name or an id, of a machine or of the home. `told` is whether the other end has forgotten it too. */
  "DELETE /local/machines/:name": { access: "local", reply: OneMachine.extend({ told: z.boolean() }) },
} as const satisfies RouteTable;
