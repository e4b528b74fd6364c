import { z } from "zod";
import { Done, Instant } from "../../platform/contract.ts";
import type { RouteTable } from "../../platform/definitions.ts";
import { MAX_COLUMNS, MAX_NAME_CHARACTERS, MAX_SPLITS_IN_COLUMN, MAX_TABS } from "./limits.ts";

const Id = z.string().min(1).max(64);
const Name = z.string().normalize().trim().min(1).max(MAX_NAME_CHARACTERS);

/** A part of the whole, which is 1. */
const Share = z.number().positive().max(1);

const Split = z.object({ sessionId: Id.nullable(), share: Share });
export type Split = z.infer<typeof Split>;

const Column = z.object({ splits: z.array(Split).min(1).max(MAX_SPLITS_IN_COLUMN), share: Share });
export type Column = z.infer<typeof Column>;

export const Layout = z
  .object({
    /** The open sessions. A split shows one of them, or none. */
    tabs: z.array(Id).max(MAX_TABS),
    columns: z.array(Column).min(1).max(MAX_COLUMNS),
    /** Which split has the keyboard, counting down each column in turn. */
    focus: z.number().int().min(0),
    panel: z.object({ open: z.boolean(), tab: z.enum(["changes", "review", "pr", "files"]), share: Share }),
  })
  .refine(
    ({ columns, focus }) => focus < columns.flatMap(({ splits }) => splits).length,
    "focus must be one of the splits",
  );
export type Layout = z.infer<typeof Layout>;

export const Workspace = z.object({
  id: z.string(),
  name: z.string(),
  /** Null until a session has been opened in it. */
  layout: Layout.nullable(),
  createdAt: Instant,
});
export type Workspace = z.infer<typeof Workspace>;

export const Group = z.object({
  id: z.string(),
  workspaceId: z.string(),
  name: z.string(),
  collapsed: z.boolean(),
  createdAt: Instant,
});
export type Group = z.infer<typeof Group>;

const Place = z.object({ workspaceId: Id, groupId: Id.nullable().default(null) });
export type Place = z.infer<typeof Place>;

/** Where the session `id` belongs. A session with no placement shows in every workspace. */
export const Placement = Place.extend({ id: z.string() });
export type Placement = z.infer<typeof Placement>;

export const DECK_STATE = {
  workspaces: z.array(Workspace),
  groups: z.array(Group),
  placements: z.array(Placement),
};

const Named = z.object({ name: Name });
const OneWorkspace = z.object({ workspace: Workspace });
const OneGroup = z.object({ group: Group });

// No passkey or audit entry: arranging the screen runs nothing, and the app saves layouts by itself.
const ARRANGING = { passkey: false, audit: false } as const;

export const DECK_ROUTES = {
  "GET /api/deck": { access: "view", reach: "home", reply: z.object(DECK_STATE) },
  "POST /api/workspaces": { access: "full", reach: "home", ...ARRANGING, body: Named, reply: OneWorkspace },
  "PATCH /api/workspaces/:id": {
    access: "full",
    reach: "home",
    ...ARRANGING,
    body: Named.extend({ layout: Layout }).partial(),
    reply: OneWorkspace,
  },
  /** Its sessions go on running, in no workspace. */
  "DELETE /api/workspaces/:id": { access: "full", reach: "home", ...ARRANGING, reply: Done },
  "POST /api/workspaces/:id/groups": {
    access: "full",
    reach: "home",
    ...ARRANGING,
    body: Named,
    reply: OneGroup,
  },
  "PATCH /api/groups/:id": {
    access: "full",
    reach: "home",
    ...ARRANGING,
    body: Named.extend({ collapsed: z.boolean() }).partial(),
    reply: OneGroup,
  },
  /** Its sessions stay in the workspace. */
  "DELETE /api/groups/:id": { access: "full", reach: "home", ...ARRANGING, reply: Done },
  "PUT /api/sessions/:id/place": { access: "full", reach: "home", ...ARRANGING, body: Place, reply: Done },
  "DELETE /api/sessions/:id/place": { access: "full", reach: "home", ...ARRANGING, reply: Done },
} as const satisfies RouteTable;
