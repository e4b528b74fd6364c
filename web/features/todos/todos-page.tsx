import ListChecks from "lucide-solid/icons/list-checks";
import { createMemo, For, type JSX, Show } from "solid-js";
import { ownId } from "../../../shared/machines/ids.ts";
import type { TodoList } from "../../../shared/todos/contract.ts";
import { isStale, ownerName } from "../../client/machines.ts";
import { live, loaded, member } from "../../client/store.ts";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { ListPanel } from "./list.tsx";
import { MirrorSection } from "./mirror.tsx";

function Origin(props: { list: TodoList }): JSX.Element {
  const session = () => member("sessions", props.list.sessionId);
  const subtitle = (): string | undefined =>
    session()?.title === props.list.project ? undefined : session()?.title;
  const name = (
    <>
      <h2 class="truncate">
        {props.list.project}
        <span class="muted">
          {" "}
          ·{" "}
          {[ownerName(props.list.id), ownId(props.list.id).slice(0, 4), isStale(props.list) && "stale"]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </h2>
      <Show when={subtitle()}>
        <small class="truncate">{subtitle()}</small>
      </Show>
    </>
  );
  return (
    <Show when={session()} fallback={<div class="todo-origin">{name}</div>}>
      <a class="todo-origin" href={`/sessions/${props.list.sessionId}`}>
        {name}
      </a>
    </Show>
  );
}

function NoTodos(): JSX.Element {
  return (
    <Empty icon={<ListChecks />} title="No todos">
      <p>
        Each session's plan shows here. To have your agent keep one, run <code>pocketdeck todo setup</code> on
        your Mac.
      </p>
    </Empty>
  );
}

export default function TodosPage(): JSX.Element {
  // By age, so that a list keeps its place as it advances.
  const lists = createMemo(() => [...live.todos].sort((a, b) => b.createdAt - a.createdAt));
  return (
    <Page title="Todos">
      <Show when={loaded()} fallback={<Loading />}>
        <div class="todo-page" classList={{ failing: member("mirror", "mirror")?.state === "failing" }}>
          <For each={lists()} fallback={<NoTodos />}>
            {(list) => (
              <ListPanel list={list}>
                <Origin list={list} />
              </ListPanel>
            )}
          </For>
          <MirrorSection />
        </div>
      </Show>
    </Page>
  );
}
