import type { ErrorTable } from "../core/definitions.ts";

export const RULE_ERRORS = {} as const satisfies ErrorTable;
