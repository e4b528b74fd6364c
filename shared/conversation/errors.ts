import type { ErrorTable } from "../core/definitions.ts";

export const CONVERSATION_ERRORS = {} as const satisfies ErrorTable;
