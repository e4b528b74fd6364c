import { createMemo, createRoot, createSignal } from "solid-js";
import type { Session, SessionState } from "../../../shared/sessions/contract.ts";
import type { Group, Place } from "../../../shared/sessions/workspaces/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { createStored } from "../../ui/stored.ts";
import { sayFailure } from "./toast.tsx";
import { groupsOf, placements, sessionsHere, workspace } from "./workspace.ts";

export const LANES = ["waiting", "working", "idle", "ended"] as const;
export type Lane = (typeof LANES)[number];

/** A failed session goes nowhere until a person looks, so it is listed with those that wait. */
export const LANE_OF: Record<SessionState, Lane> = {
  waiting: "waiting",
  error: "waiting",
  working: "working",
  idle: "idle",
  ended: "ended",
};

/** The sections after the user's groups. */
export const UNGROUPED = "ungrouped";
export const UNPLACED = "unplaced";

export const [byGroup, setByGroup] = createStored("byGroup", false);

/** A section is named by its lane, or by its group's id. */
export function sectionKeys(): string[] {
  return byGroup() ? [...groupsOf(workspace()?.id).map(({ id }) => id), UNGROUPED, UNPLACED] : [...LANES];
}

function sectionOf({ id }: Session): string {
  const placement = placements().get(id);
  return placement ? (placement.groupId ?? UNGROUPED) : UNPLACED;
}

// One pass for all sections: it runs whenever any session changes state.
const bySection = createRoot(() =>
  createMemo(() => {
    const keyOf = byGroup() ? sectionOf : ({ state }: Session) => LANE_OF[state];
    const sections = new Map<string, Session[]>(sectionKeys().map((key) => [key, []]));
    for (const session of sessionsHere()) sections.get(keyOf(session))?.push(session);
    return sections;
  }),
);

export function sessionsIn(key: string): Session[] {
  return bySection().get(key) ?? [];
}

/** Where a session goes when it is dropped on a section of the view by group. */
export function placeOf(key: string): Place | null {
  const workspaceId = workspace()?.id ?? "";
  return key === UNPLACED ? null : { workspaceId, groupId: key === UNGROUPED ? null : key };
}

// A device that may not change the server's groups still folds them for itself.
const [foldedHere, setFoldedHere] = createSignal<Record<string, boolean>>({});

export function isCollapsed(group: Group | undefined): boolean {
  return group !== undefined && (foldedHere()[group.id] ?? group.collapsed);
}

export function toggleCollapsed(group: Group): void {
  const collapsed = !isCollapsed(group);
  if (!may("full")) setFoldedHere({ ...foldedHere(), [group.id]: collapsed });
  else api("PATCH /api/groups/:id", { params: { id: group.id }, body: { collapsed } }).catch(sayFailure);
}

/** The sidebar's rows from top to bottom, which is what the number keys count. */
export function listedSessions(): Session[] {
  const collapsed = groupsOf(workspace()?.id).filter(isCollapsed);
  return sectionKeys().flatMap((key) => (collapsed.some(({ id }) => id === key) ? [] : sessionsIn(key)));
}
