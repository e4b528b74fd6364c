import type { ErrorTable } from "../core/definitions.ts";

export const REPO_ERRORS = {} as const satisfies ErrorTable;
