import { createSignal, type JSX, Show } from "solid-js";
import { outputOf } from "../../client/jobs.ts";
import { type Action, createAction } from "../../ui/action.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Code } from "../../ui/visible.tsx";
import { Scrolling } from "./scrolling.tsx";

export interface Task<Args extends unknown[] = []> extends Action<Args> {
  /** What git and its hooks printed when they failed. */
  output(): string | undefined;
}

export function createTask<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Task<Args> {
  const [output, setOutput] = createSignal<string>();
  const action = createAction((...args: Args) =>
    work(...args).catch((failure) => {
      setOutput(outputOf(failure));
      throw failure;
    }),
  );
  return { ...action, output: () => action.error() && output() };
}

export function TaskFailure(props: { task: Pick<Task, "error" | "output"> }): JSX.Element {
  return (
    <>
      <ErrorNotice message={props.task.error()} />
      <Show when={props.task.output()}>
        {(output) => (
          <Scrolling label="Output of git">
            <Code text={output()} />
          </Scrolling>
        )}
      </Show>
    </>
  );
}
