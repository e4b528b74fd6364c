import "./session-list.css";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createComputed, createSelector, For, type JSX, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { live, loaded } from "../../client/store.ts";
import { ResumeOffer } from "../../features/host/resume-offer.tsx";
import { AwayMachines } from "../../features/machines/tag.tsx";
import { UnsavedEdits } from "../../features/repo/unsaved-edits.tsx";
import { WorktreeOffers } from "../../features/repo/worktree-offers.tsx";
import { Empty, Loading } from "../../ui/page.tsx";
import { type CommandId, PICKS } from "./keys.ts";
import { ListSection } from "./list-section.tsx";
import { openSession } from "./route.ts";
import { listedSessions, sectionKeys } from "./sections.ts";
import { sessionsHere } from "./workspace.ts";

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
  // A store, so that only the rows whose number changes hear of it.
  const [keys, setKeys] = createStore<Record<string, CommandId | undefined>>({});
  createComputed(() => {
    const numbered = listedSessions().slice(0, PICKS.length);
    setKeys(reconcile(Object.fromEntries(numbered.map(({ id }, at) => [id, `pick${at + 1}` as CommandId]))));
  });
  return (
    <Show when={loaded()} fallback={<Loading />}>
      <div class="session-list">
        <ResumeOffer />
        <UnsavedEdits />
        <For each={sectionKeys()}>{(name) => <ListSection name={name} isOpen={isOpen} keys={keys} />}</For>
        <Show when={sessionsHere().length === 0}>
          <NoSessions />
        </Show>
        <AwayMachines>so what it runs now is not known</AwayMachines>
        <WorktreeOffers />
      </div>
    </Show>
  );
}
