import { createSignal, type JSX, Show } from "solid-js";
import { ApiError } from "../../client/client.ts";
import { type Action, createAction } from "../../client/requests.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Code } from "../../ui/visible.tsx";
import { Scrolling } from "./scrolling.tsx";

// biome-ignore lint/suspicious/noControlCharactersInRegex: hooks colour their output even into a pipe
const COLOUR = /\x1b\[[\d;]*[mK]/g;

export interface Task<Args extends unknown[] = []> extends Action<Args> {
  /** What git and its hooks printed when they failed. */
  output(): string | undefined;
}

function outputOf(failure: unknown): string | undefined {
  const { output } = (failure instanceof ApiError ? failure.body : {}) as { output?: string };
  return output?.replace(COLOUR, "").replace(/\r\n?/g, "\n");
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

/** For a form that shows one line of failure: git's own words are added to it. */
export function explain(failure: Error): never {
  throw new Error(`${failure.message} ${outputOf(failure) ?? ""}`);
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
