import ChevronDown from "lucide-solid/icons/chevron-down";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Group } from "../../../shared/sessions/workspaces/contract.ts";
import { may } from "../../client/device.ts";
import { member } from "../../client/store.ts";
import { STATES } from "../../features/sessions/describe.ts";
import { Hint } from "./hint.tsx";
import type { CommandId } from "./keys.ts";
import { MenuButton } from "./menu.tsx";
import { deleteGroup, renameGroup } from "./naming.tsx";
import {
  byGroup,
  isCollapsed,
  type Lane,
  placeOf,
  sessionsIn,
  toggleCollapsed,
  UNGROUPED,
  UNPLACED,
} from "./sections.ts";
import { DRAGGED_SESSION, SessionRow } from "./session-row.tsx";
import { sayFailure } from "./toast.tsx";
import { moveSession } from "./workspace.ts";

const TITLES: Record<string, string> = { [UNGROUPED]: "In no group", [UNPLACED]: "In no workspace" };

function GroupHead(props: { group: Group; count: JSX.Element }): JSX.Element {
  const items = [
    { label: "Rename…", run: () => renameGroup(props.group) },
    { label: "Delete…", run: () => deleteGroup(props.group) },
  ];
  return (
    <>
      <h2>
        <button
          type="button"
          aria-expanded={!isCollapsed(props.group)}
          onClick={() => toggleCollapsed(props.group)}
        >
          <ChevronDown />
          <span class="truncate">{props.group.name}</span> {props.count}
        </button>
      </h2>
      <Show when={may("full")}>
        <MenuButton label={`Actions for the group ${props.group.name}`} items={() => items} />
      </Show>
    </>
  );
}

interface SectionProps {
  name: string;
  isOpen(sessionId: string): boolean;
  /** By session id, for the first nine. */
  keys: Record<string, CommandId | undefined>;
}

export function ListSection(props: SectionProps): JSX.Element {
  const sessions = (): Session[] => sessionsIn(props.name);
  const group = (): Group | undefined => member("groups", props.name);
  const title = (): string | undefined =>
    group()?.name ?? TITLES[props.name] ?? STATES[props.name as Lane]?.label;
  const waiting = (): number => sessions().filter(({ state }) => state === "waiting").length;
  const count = (
    <span class="list-count">
      {sessions().length}
      <Show when={isCollapsed(group()) && waiting()}>
        <span data-tone="waiting"> · {waiting()} waiting</span>
      </Show>
    </span>
  );
  const [hovered, setHovered] = createSignal(false);
  function onDragOver(event: DragEvent): void {
    if (!byGroup() || !may("full") || !event.dataTransfer?.types.includes(DRAGGED_SESSION)) return;
    event.preventDefault();
    setHovered(true);
  }
  function onDrop(event: DragEvent): void {
    event.preventDefault();
    setHovered(false);
    moveSession({ id: event.dataTransfer?.getData(DRAGGED_SESSION) ?? "" }, placeOf(props.name)).catch(
      sayFailure,
    );
  }
  return (
    <Show when={sessions().length || group() || props.name === UNGROUPED}>
      <fieldset
        class="list-section"
        classList={{ hovered: hovered() }}
        aria-label={title()}
        onDragOver={onDragOver}
        onDragLeave={() => setHovered(false)}
        onDrop={onDrop}
      >
        <header>
          <Show
            when={group()}
            fallback={
              <h2>
                {title()} {count}
              </h2>
            }
          >
            {(known) => <GroupHead group={known()} count={count} />}
          </Show>
        </header>
        <Show when={!isCollapsed(group()) && sessions().length}>
          <ul class="panel">
            <For each={sessions()}>
              {(session) => (
                <SessionRow session={session} current={props.isOpen(session.id)}>
                  <Hint command={props.keys[session.id]} />
                </SessionRow>
              )}
            </For>
          </ul>
        </Show>
      </fieldset>
    </Show>
  );
}
