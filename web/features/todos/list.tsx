import "./list.css";
import Circle from "lucide-solid/icons/circle";
import CircleCheck from "lucide-solid/icons/circle-check";
import CirclePlay from "lucide-solid/icons/circle-play";
import { Index, type JSX, type ParentProps, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { machineOf } from "../../../shared/machines/ids.ts";
import type { TodoList as List } from "../../../shared/todos/contract.ts";
import { member } from "../../client/store.ts";
import { Badge } from "../../ui/notice.tsx";
import { listOf } from "./lists.ts";
import { Count } from "./progress.tsx";

const MARKS = {
  pending: { icon: Circle, label: "To do" },
  in_progress: { icon: CirclePlay, label: "In progress" },
  completed: { icon: CircleCheck, label: "Done" },
};

/** A whole list, under a heading that its children give. */
export function ListPanel(props: ParentProps<{ list: List }>): JSX.Element {
  return (
    <section class="panel todo-list">
      <header class="row">
        {props.children}
        <Count list={props.list} />
      </header>
      <ol>
        <Index each={props.list.todos}>
          {(todo) => (
            <li data-status={todo().status}>
              <span role="img" aria-label={MARKS[todo().status].label}>
                <Dynamic component={MARKS[todo().status].icon} />
              </span>
              <span>{todo().text}</span>
            </li>
          )}
        </Index>
      </ol>
      <Show when={props.list.omitted}>
        <small class="padded">And {props.list.omitted} more, past the limit of a list.</small>
      </Show>
    </section>
  );
}

/** A session's whole list. Nothing when it has none. */
export function TodoList(props: { sessionId: string }): JSX.Element {
  return (
    <Show when={listOf(props.sessionId)}>
      {(list) => (
        <ListPanel list={list()}>
          <h2>Todos</h2>
          <Show when={!machineOf(props.sessionId) && member("mirror", "mirror")?.state === "failing"}>
            <a class="todo-origin" href="/todos">
              <Badge tone="bad">Mirror failing</Badge>
            </a>
          </Show>
        </ListPanel>
      )}
    </Show>
  );
}
