import "./terminal.css";
import { createMemo, type JSX, Match, mergeProps, Show, Switch } from "solid-js";
import { may } from "../api/device.ts";
import { WatchedScreen } from "../glance/watched-screen.tsx";
import { isDesktop } from "../ui/platform.ts";
import { DeskTerminal } from "./desk-terminal.tsx";
import { TouchTerminal } from "./touch-terminal.tsx";

export interface TerminalProps {
  sessionId: string;
  /** While false, it stays connected and has no say in the window's size. */
  visible?: boolean;
  /** It takes the keyboard when this becomes true, and at no other time. */
  focused?: boolean;
}

/** A session's terminal, as this device may use it. It fills its parent, which must have a height. */
export function Terminal(given: TerminalProps): JSX.Element {
  const props = mergeProps({ visible: true, focused: false }, given);
  const mayType = createMemo(() => may("full"));
  return (
    <div class="terminal-frame">
      <Show keyed when={props.sessionId}>
        {(sessionId) => (
          <Switch fallback={<TouchTerminal {...props} sessionId={sessionId} />}>
            <Match when={!mayType()}>
              <WatchedScreen sessionId={sessionId} visible={props.visible} />
            </Match>
            <Match when={isDesktop()}>
              <DeskTerminal {...props} sessionId={sessionId} />
            </Match>
          </Switch>
        )}
      </Show>
    </div>
  );
}
