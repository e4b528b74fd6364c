import type { Todo } from "./contract.ts";

export interface Progress {
  done: number;
  total: number;
  /** The step in progress or, with none, the next one. Undefined when all are done. */
  step: Todo | undefined;
}

export function progressOf({ todos, omitted }: { todos: Todo[]; omitted: number }): Progress {
  const open = todos.filter(({ status }) => status !== "completed");
  return {
    done: todos.length - open.length,
    total: todos.length + omitted,
    step: open.find(({ status }) => status === "in_progress") ?? open[0],
  };
}
