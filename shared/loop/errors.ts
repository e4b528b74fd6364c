import type { ErrorTable } from "../core/definitions.ts";

export const LOOP_ERRORS = {} as const satisfies ErrorTable;
