import { createSignal, type JSX, onMount } from "solid-js";
import type { Group } from "../../../shared/sessions/workspaces/contract.ts";
import { MAX_NAME_CHARACTERS } from "../../../shared/sessions/workspaces/limits.ts";
import { api } from "../../client/client.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import { type Closable, openOverlay } from "./overlay.tsx";
import { setByGroup } from "./sections.ts";
import { workspace } from "./workspace.ts";

interface Asking extends Closable {
  title: string;
  action: string;
}

function NameDialog(props: Asking & { name?: string; save(name: string): Promise<unknown> }): JSX.Element {
  const [name, setName] = createSignal(props.name ?? "");
  let field!: HTMLInputElement;
  onMount(() => field.select());
  return (
    <FormDialog
      title={props.title}
      action={props.action}
      onSubmit={() => props.save(name())}
      onClose={props.onClose}
    >
      <TextField
        ref={field}
        label="Name"
        autofocus
        required
        pattern=".*\S.*"
        maxLength={MAX_NAME_CHARACTERS}
        value={name()}
        onValue={setName}
      />
    </FormDialog>
  );
}

function DeleteDialog(props: Asking & { text: string; remove(): Promise<unknown> }): JSX.Element {
  return (
    <FormDialog
      title={props.title}
      action={props.action}
      danger
      onSubmit={props.remove}
      onClose={props.onClose}
    >
      <p>{props.text}</p>
    </FormDialog>
  );
}

const thisWorkspace = (): { id: string } => ({ id: workspace()?.id ?? "" });

export function newWorkspace(onMade: (id: string) => void): void {
  openOverlay(NameDialog, {
    title: "New workspace",
    action: "Create workspace",
    save: async (name) => onMade((await api("POST /api/workspaces", { body: { name } })).workspace.id),
  });
}

export function renameWorkspace(): void {
  const params = thisWorkspace();
  openOverlay(NameDialog, {
    title: "Rename workspace",
    action: "Rename",
    name: workspace()?.name,
    save: (name) => api("PATCH /api/workspaces/:id", { params, body: { name } }),
  });
}

export function deleteWorkspace(): void {
  const params = thisWorkspace();
  openOverlay(DeleteDialog, {
    title: "Delete this workspace?",
    action: "Delete workspace",
    text: `“${workspace()?.name}” goes, with its groups and layout. Its sessions keep running, and show in every workspace.`,
    remove: () => api("DELETE /api/workspaces/:id", { params }),
  });
}

export function newGroup(): void {
  const params = thisWorkspace();
  openOverlay(NameDialog, {
    title: "New group",
    action: "Create group",
    save: (name) =>
      api("POST /api/workspaces/:id/groups", { params, body: { name } }).then(() => setByGroup(true)),
  });
}

export function renameGroup({ id, name }: Group): void {
  openOverlay(NameDialog, {
    title: "Rename group",
    action: "Rename",
    name,
    save: (name) => api("PATCH /api/groups/:id", { params: { id }, body: { name } }),
  });
}

export function deleteGroup({ id, name }: Group): void {
  openOverlay(DeleteDialog, {
    title: "Delete this group?",
    action: "Delete group",
    text: `“${name}” goes. Its sessions keep running, and stay in this workspace.`,
    remove: () => api("DELETE /api/groups/:id", { params: { id } }),
  });
}
