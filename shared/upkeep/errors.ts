import type { ErrorTable } from "../core/definitions.ts";

export const UPKEEP_ERRORS = {} as const satisfies ErrorTable;
