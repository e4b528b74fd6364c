import "./session-list.css";
import ChevronDown from "lucide-solid/icons/chevron-down";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createMemo, createSelector, createSignal, For, type JSX, Show } from "solid-js";
import type { Group } from "../../shared/deck/contract.ts";
import { may } from "../api/device.ts";
import { live, loaded, member } from "../link/store.ts";
import { WorktreeOffers } from "../repo/worktree-offers.tsx";
import { STATES } from "../sessions/describe.ts";
import { DRAGGED_SESSION, SessionRow } from "../sessions/session-row.tsx";
import { Empty, Loading } from "../ui/page.tsx";
import { ResumeOffer } from "../upkeep/resume-offer.tsx";
import { Hint } from "./hint.tsx";
import { PICKS } from "./keys.ts";
import { MenuButton } from "./menu.tsx";
import { deleteGroup, renameGroup } from "./naming.tsx";
import { openSession } from "./route.ts";
import {
  byGroup,
  isCollapsed,
  type Lane,
  listedSessions,
  placeOf,
  sectionKeys,
  sessionsIn,
  toggleCollapsed,
  UNGROUPED,
  UNPLACED,
} from "./sections.ts";
import { sayFailure } from "./toast.tsx";
import { moveSession, sessionsHere } from "./workspace.ts";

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
  numbered: string[];
}

function ListSection(props: SectionProps): JSX.Element {
  const sessions = createMemo(() => sessionsIn(props.name));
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
              {(session) => {
                const number = createMemo(() => PICKS[props.numbered.indexOf(session.id)]);
                return (
                  <SessionRow session={session} current={props.isOpen(session.id)}>
                    <Hint command={number() && `pick${number() as 1}`} />
                  </SessionRow>
                );
              }}
            </For>
          </ul>
        </Show>
      </fieldset>
    </Show>
  );
}

function NoSessions(): JSX.Element {
  return (
    <Empty
      icon={<SquareTerminal />}
      title={live.sessions.length ? "No sessions in this workspace" : "No sessions yet"}
    >
      <p>
        Run <code>claude</code> on your Mac, and it appears here.
      </p>
    </Empty>
  );
}

/** This workspace's sessions and those in none, by state or by group. */
export function SessionList(): JSX.Element {
  const isOpen = createSelector(() => openSession()?.id);
  const numbered = createMemo(() =>
    listedSessions()
      .slice(0, PICKS.length)
      .map(({ id }) => id),
  );
  return (
    <Show when={loaded()} fallback={<Loading />}>
      <div class="session-list">
        <ResumeOffer />
        <WorktreeOffers />
        <For each={sectionKeys()}>
          {(name) => <ListSection name={name} isOpen={isOpen} numbered={numbered()} />}
        </For>
        <Show when={sessionsHere().length === 0}>
          <NoSessions />
        </Show>
      </div>
    </Show>
  );
}
