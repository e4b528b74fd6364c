import { batch, createMemo, createRoot, createSignal } from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import type { Layout, Workspace } from "../../../shared/sessions/workspaces/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { isAway } from "../../client/machines.ts";
import { member } from "../../client/store.ts";
import { afterPaint } from "../../ui/after-paint.ts";
import { closeTab, type Edit, EMPTY_LAYOUT, edited, focusedSplit, show } from "./layout.ts";
import { chooseWorkspace, workspace, workspaceOf } from "./workspace.ts";

// A window works on its own copy once it has opened a workspace, so that no other device moves its splits.
const [copies, setCopies] = createSignal<Record<string, Layout>>({});
const unsaved = new Set<string>();
let saving = false;

/** Without the sessions that have since left the list, or moved to another workspace. */
export function layoutOf(owner: Workspace | undefined): Layout {
  const stored = copies()[owner?.id ?? ""] ?? owner?.layout ?? EMPTY_LAYOUT;
  // After a restart, the home knows no sessions of a machine that is away.
  const hasLeft = (id: string): boolean =>
    (!member("sessions", id) && !isAway(machineOf(id))) || (workspaceOf(id) ?? owner) !== owner;
  return edited(stored, (draft) => {
    for (const id of draft.tabs.filter(hasLeft)) closeTab(draft, id);
  });
}

export const { layout, focusedId } = createRoot(() => {
  const layout = createMemo(() => layoutOf(workspace()));
  return { layout, focusedId: createMemo(() => focusedSplit(layout()).sessionId) };
});

/** One request at a time, so that the newest layout is the last to arrive. A failure waits for the next call. */
export async function saveLayouts(): Promise<void> {
  if (saving || !may("full")) return;
  saving = true;
  for (const id of unsaved) {
    unsaved.delete(id);
    const saved = api("PATCH /api/workspaces/:id", { params: { id }, body: { layout: copies()[id] } });
    if (
      await saved.then(
        () => true,
        ({ code }) => code !== "unreachable",
      )
    )
      continue;
    unsaved.add(id);
    break;
  }
  saving = false;
}

export function arrange(...edits: Edit[]): void {
  const after = edited(layout(), ...edits);
  const id = workspace()?.id;
  if (!id) return;
  const before = layout();
  setCopies({ ...copies(), [id]: after });
  if (JSON.stringify(before) === JSON.stringify(after)) return;
  unsaved.add(id);
  afterPaint(saveLayouts);
}

/** Brings a session into the focus, in the workspace that it belongs to. */
export function reveal(sessionId: string): void {
  batch(() => {
    const home = workspaceOf(sessionId);
    if (home) chooseWorkspace(home.id);
    arrange((draft) => show(draft, sessionId));
  });
}
