import type { ErrorTable } from "../core/definitions.ts";

export const TRUST_ERRORS = {} as const satisfies ErrorTable;
