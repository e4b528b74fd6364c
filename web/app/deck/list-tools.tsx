import ChevronsUpDown from "lucide-solid/icons/chevrons-up-down";
import FolderPlus from "lucide-solid/icons/folder-plus";
import Megaphone from "lucide-solid/icons/megaphone";
import Search from "lucide-solid/icons/search";
import { For, type JSX, type ParentProps, Show } from "solid-js";
import type { Workspace } from "../../../shared/sessions/workspaces/contract.ts";
import { may } from "../../client/device.ts";
import { live } from "../../client/store.ts";
import { CommandButton } from "./command-button.tsx";
import { runCommand } from "./commands.ts";
import { COMMANDS } from "./keys.ts";
import { MenuButton, type MenuItem } from "./menu.tsx";
import { byGroup, setByGroup } from "./sections.ts";
import { switchWorkspace } from "./switching.ts";
import { allWorkspaces, placements, workspace } from "./workspace.ts";

const MENU = ["resume", "newGroup", "newWorkspace", "renameWorkspace", "deleteWorkspace"] as const;

function menuItems(): MenuItem[] {
  return MENU.map((id) => ({ label: `${COMMANDS[id].label}…`, run: () => runCommand(id) }));
}

function describe({ id, name }: Workspace): string {
  if (id === workspace()?.id) return name;
  const waiting = live.sessions.filter(
    (session) => placements().get(session.id)?.workspaceId === id && session.state === "waiting",
  );
  return waiting.length ? `${name} · ${waiting.length} waiting` : name;
}

/** What stands above the list of sessions. `children` go beside the workspace. */
export function ListTools(props: ParentProps): JSX.Element {
  return (
    <>
      <div class="list-tools">
        <div class="workspace-select">
          <select
            aria-label="Workspace"
            onChange={({ currentTarget }) => switchWorkspace(currentTarget.value)}
          >
            <For each={allWorkspaces()}>
              {(one) => (
                <option value={one.id} selected={one === workspace()}>
                  {describe(one)}
                </option>
              )}
            </For>
          </select>
          <ChevronsUpDown />
        </div>
        <Show when={may("full")}>
          {props.children}
          <MenuButton label="Workspace actions" items={menuItems} />
        </Show>
      </div>
      <div class="list-tools">
        <fieldset class="segments" aria-label="List by">
          <button type="button" aria-pressed={!byGroup()} onClick={() => setByGroup(false)}>
            State
          </button>
          <button type="button" aria-pressed={byGroup()} onClick={() => setByGroup(true)}>
            Groups
          </button>
        </fieldset>
        <Show when={may("full")}>
          <Show when={byGroup()}>
            <CommandButton command="newGroup">
              <FolderPlus />
            </CommandButton>
          </Show>
          <CommandButton command="broadcast">
            <Megaphone />
          </CommandButton>
        </Show>
        <CommandButton command="palette">
          <Search />
        </CommandButton>
      </div>
    </>
  );
}
