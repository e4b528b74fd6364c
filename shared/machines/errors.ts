import type { ErrorTable } from "../platform/definitions.ts";

export const MACHINE_ERRORS = {
  no_such_machine: { status: 404, message: "There is no such machine. `pocketdeck machine ls` lists them." },
  machine_down: {
    status: 503,
    message: "That machine is asleep or cut off, so nothing was sent. It comes back by itself.",
  },
} as const satisfies ErrorTable;
