import type { ErrorTable } from "../../platform/definitions.ts";
import { MAX_GROUPS, MAX_WORKSPACES } from "./limits.ts";

export const DECK_ERRORS = {
  unknown_workspace: { status: 404, message: "That workspace no longer exists. Pick another." },
  unknown_group: { status: 404, message: "That group no longer exists. Pick another." },
  name_taken: { status: 409, message: "That name is already in use here. Choose another." },
  last_workspace: { status: 409, message: "This is the only workspace. Make another one first." },
  too_many_workspaces: {
    status: 429,
    message: `There can be ${MAX_WORKSPACES} workspaces. Delete one first.`,
  },
  too_many_groups: { status: 429, message: `A workspace holds ${MAX_GROUPS} groups. Delete one first.` },
} as const satisfies ErrorTable;
