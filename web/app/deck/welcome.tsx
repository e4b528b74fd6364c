import { createEffect, createMemo, For, type JSX, type ParentProps } from "solid-js";
import { obstacleTo, runCommand } from "./commands.ts";
import { Hint } from "./hint.tsx";
import { COMMANDS } from "./keys.ts";

const FIRST_STEPS = ["palette", "nextWaiting", "newSession", "board", "help"] as const;

/** An empty split. It takes the focus, so that no key goes on to the terminal beside it. */
export function Welcome(props: ParentProps<{ focused: boolean }>): JSX.Element {
  let heading!: HTMLHeadingElement;
  const focused = createMemo(() => props.focused);
  createEffect(() => focused() && heading.focus());
  return (
    <div class="welcome dense">
      {props.children}
      <h2 ref={heading} tabindex={-1}>
        Pick a session to open here
      </h2>
      <ul>
        <For each={FIRST_STEPS.filter((id) => !obstacleTo(id))}>
          {(id) => (
            <li>
              <button type="button" onClick={() => runCommand(id)}>
                {COMMANDS[id].label}
                <Hint command={id} />
              </button>
            </li>
          )}
        </For>
      </ul>
    </div>
  );
}
