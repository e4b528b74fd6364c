import { z } from "zod";
import { Done, Instant, OwnedId } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";

/** A change that pocketdeck made to a person's files, and that can be undone. */
export const UndoEntry = z.object({
  id: OwnedId,
  /** Such as "Discarded notes.md". */
  title: z.string(),
  /** The folder that the files were in. */
  root: z.string(),
  at: Instant,
});
export type UndoEntry = z.infer<typeof UndoEntry>;

export const UNDO_ROUTES = {
  /** Newest first. */
  "GET /api/undo": { access: "full", reply: z.object({ entries: z.array(UndoEntry) }) },
  /** 409 if the files have changed since. With `overwrite`, they are replaced, and that too can be undone. */
  "POST /api/undo/:id": {
    access: "full",
    body: z.object({ overwrite: z.boolean().default(false) }),
    reply: Done,
  },
} as const satisfies RouteTable;
