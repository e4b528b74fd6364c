import type { ErrorTable } from "../core/definitions.ts";

export const TODO_ERRORS = {} as const satisfies ErrorTable;
