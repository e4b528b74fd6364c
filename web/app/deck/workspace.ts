import { createMemo, createRoot } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Group, Place, Workspace } from "../../../shared/sessions/workspaces/contract.ts";
import { api } from "../../client/client.ts";
import { live, member } from "../../client/store.ts";
import { createStored } from "../../ui/stored.ts";

export function oldestFirst<T extends { createdAt: number }>(things: T[]): T[] {
  return things.toSorted((a, b) => a.createdAt - b.createdAt);
}

// Each device has its own, so that a phone never switches a desktop's.
const [chosenId, setChosenId] = createStored<string | null>("workspace", null);
export const chooseWorkspace = setChosenId;

export function allWorkspaces(): Workspace[] {
  return oldestFirst(live.workspaces);
}

export const { workspace, placements, sessionsHere } = createRoot(() => {
  /** Undefined only until the link's first snapshot. */
  const workspace = createMemo(() => member("workspaces", chosenId()) ?? allWorkspaces()[0]);
  const placements = createMemo(() => new Map(live.placements.map((one) => [one.id, one])));
  const sessionsHere = createMemo(() =>
    oldestFirst(live.sessions).filter(({ id }) => {
      const placement = placements().get(id);
      return !placement || placement.workspaceId === workspace()?.id;
    }),
  );
  return { workspace, placements, sessionsHere };
});

export function workspaceOf(sessionId: string): Workspace | undefined {
  return member("workspaces", placements().get(sessionId)?.workspaceId ?? null);
}

export function groupsOf(workspaceId: string | undefined): Group[] {
  return oldestFirst(live.groups.filter((group) => group.workspaceId === workspaceId));
}

/** With no place, the session leaves its workspace. */
export function moveSession({ id }: Pick<Session, "id">, place: Place | null): Promise<unknown> {
  return place
    ? api("PUT /api/sessions/:id/place", { params: { id }, body: place })
    : api("DELETE /api/sessions/:id/place", { params: { id } });
}
