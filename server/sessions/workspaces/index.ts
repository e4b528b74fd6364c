import { AppError, type ErrorCode } from "../../../shared/errors.ts";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Group, Workspace } from "../../../shared/sessions/workspaces/contract.ts";
import { MAX_GROUPS, MAX_WORKSPACES } from "../../../shared/sessions/workspaces/limits.ts";
import { newId } from "../../platform/ids.ts";
import type { Core } from "../../transport/core.ts";
import type { SessionParts } from "../index.ts";
import { openLiveTable } from "./live-table.ts";

function refuse(code: ErrorCode): never {
  throw new AppError(code);
}

/** Two of one name could not be told apart in a menu. It also makes a repeated request harmless. */
function uniquelyNamed<Row extends Workspace | Group>(row: Row, siblings: Row[]): Row {
  const clashes = ({ id, name }: Row): boolean =>
    id !== row.id && name.toLowerCase() === row.name.toLowerCase();
  return siblings.some(clashes) ? refuse("name_taken") : row;
}

export interface Placements {
  forget(isGone: (sessionId: string) => boolean): void;
}

export function startWorkspaces(core: Core, { sessions }: SessionParts): Placements {
  const { api, link } = core;
  const workspaces = openLiveTable(core, "workspaces");
  const groups = openLiveTable(core, "groups");
  const placements = openLiveTable(core, "placements");

  /** A workspace holds the sessions of any machine. */
  const listed = (id: string): string =>
    (link.farMembers("sessions") as Session[]).some((one) => one.id === id) ? id : sessions.get(id).id;
  const workspaceAt = (id: string): Workspace => workspaces.find(id) ?? refuse("unknown_workspace");
  const groupAt = (id: string): Group => groups.find(id) ?? refuse("unknown_group");
  const groupsIn = (id: string): Group[] => groups.all().filter(({ workspaceId }) => workspaceId === id);
  const saveWorkspace = (row: Workspace): Workspace => workspaces.put(uniquelyNamed(row, workspaces.all()));
  const saveGroup = (row: Group): Group => groups.put(uniquelyNamed(row, groupsIn(row.workspaceId)));
  const addWorkspace = (name: string): Workspace =>
    saveWorkspace({ id: newId(), name, layout: null, createdAt: Date.now() });

  if (workspaces.all().length === 0) addWorkspace("Main");
  sessions.on("unlisted", ({ id }) => placements.remove(id));

  api.handle("GET /api/deck", () => ({
    workspaces: workspaces.all(),
    groups: groups.all(),
    placements: placements.all(),
  }));

  api.handle("POST /api/workspaces", ({ body }) => {
    if (workspaces.all().length >= MAX_WORKSPACES) refuse("too_many_workspaces");
    return { workspace: addWorkspace(body.name) };
  });
  api.handle("PATCH /api/workspaces/:id", ({ params, body }) => ({
    workspace: saveWorkspace({ ...workspaceAt(params.id), ...body }),
  }));
  api.handle("DELETE /api/workspaces/:id", ({ params }) => {
    const { id } = workspaceAt(params.id);
    if (workspaces.all().length === 1) refuse("last_workspace");
    for (const placement of placements.all())
      if (placement.workspaceId === id) placements.remove(placement.id);
    for (const group of groupsIn(id)) groups.remove(group.id);
    workspaces.remove(id);
    return { ok: true };
  });

  api.handle("POST /api/workspaces/:id/groups", ({ params, body: { name } }) => {
    const workspaceId = workspaceAt(params.id).id;
    if (groupsIn(workspaceId).length >= MAX_GROUPS) refuse("too_many_groups");
    return { group: saveGroup({ id: newId(), workspaceId, name, collapsed: false, createdAt: Date.now() }) };
  });
  api.handle("PATCH /api/groups/:id", ({ params, body }) => ({
    group: saveGroup({ ...groupAt(params.id), ...body }),
  }));
  api.handle("DELETE /api/groups/:id", ({ params }) => {
    const { id } = groupAt(params.id);
    for (const placement of placements.all()) {
      if (placement.groupId === id) placements.put({ ...placement, groupId: null });
    }
    groups.remove(id);
    return { ok: true };
  });

  api.handle("PUT /api/sessions/:id/place", ({ params, body }) => {
    const { id } = workspaceAt(body.workspaceId);
    if (body.groupId && groupAt(body.groupId).workspaceId !== id) refuse("unknown_group");
    placements.put({ id: listed(params.id), ...body });
    return { ok: true };
  });
  api.handle("DELETE /api/sessions/:id/place", ({ params }) => {
    placements.remove(listed(params.id));
    return { ok: true };
  });

  return {
    forget(isGone) {
      for (const { id } of placements.all()) if (isGone(id)) placements.remove(id);
    },
  };
}
