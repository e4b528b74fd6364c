import type { ErrorTable } from "../core/definitions.ts";

export const TERMINAL_ERRORS = {} as const satisfies ErrorTable;
