import type { ErrorTable } from "../core/definitions.ts";

export const HISTORY_ERRORS = {} as const satisfies ErrorTable;
