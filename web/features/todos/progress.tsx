import "./progress.css";
import { createMemo, type JSX, Show } from "solid-js";
import type { TodoList } from "../../../shared/todos/contract.ts";
import { progressOf } from "../../../shared/todos/progress.ts";
import { listOf } from "./lists.ts";

/** A ring that fills, and "3/7". */
export function Count(props: { list: TodoList }): JSX.Element {
  const progress = createMemo(() => progressOf(props.list));
  return (
    <span class="todo-count" role="img" aria-label={`${progress().done} of ${progress().total} done`}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" />
        <circle
          cx="8"
          cy="8"
          r="6.5"
          pathLength={progress().total}
          stroke-dasharray={`${progress().done} ${progress().total}`}
        />
      </svg>
      {progress().done}/{progress().total}
    </span>
  );
}

function currentStep(list: TodoList): string {
  const { step } = progressOf(list);
  if (!step) return list.omitted ? "More to do" : "All done";
  return step.status === "in_progress" ? step.text : `Next: ${step.text}`;
}

/** One line: how far a session is, and its current step. Nothing when it has no list. */
export function TodoProgress(props: { sessionId: string | null }): JSX.Element {
  return (
    <Show when={listOf(props.sessionId)}>
      {(list) => (
        <div class="todo-progress">
          <Count list={list()} />
          <span class="truncate">{currentStep(list())}</span>
        </div>
      )}
    </Show>
  );
}
