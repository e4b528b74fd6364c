import "./terminal.css";
import { createMemo, type JSX, Match, mergeProps, Show, Switch } from "solid-js";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { createQuery } from "../../client/query.ts";
import { serverNow } from "../../ui/clock.ts";
import { isDesktop } from "../../ui/platform.ts";
import { KeyboardTerminal } from "./keyboard-terminal.tsx";
import type { TerminalProps } from "./props.ts";
import { TouchTerminal } from "./touch-terminal.tsx";
import { WatchedScreen } from "./watched-screen.tsx";

/** A device that owes its passkey would only be refused, and gets the picture until it has used it. */
function createMayType(): () => boolean {
  const passkey = createQuery(async () => (may("full") ? api("GET /api/passkey") : undefined));
  return createMemo(() => {
    const { enrolled, required, provenUntil } = passkey.value() ?? {};
    return may("full") && (!(enrolled || required) || (provenUntil ?? 0) > serverNow());
  });
}

/** A session's terminal, as this device may use it. It fills its parent, which must have a height. */
export function Terminal(given: TerminalProps): JSX.Element {
  const props = mergeProps({ visible: true, focused: false }, given);
  const mayType = createMayType();
  return (
    <div class="terminal-frame">
      <Show keyed when={props.sessionId}>
        {(sessionId) => (
          <Switch fallback={<TouchTerminal {...props} sessionId={sessionId} />}>
            <Match when={!mayType()}>
              <WatchedScreen sessionId={sessionId} visible={props.visible} />
            </Match>
            <Match when={isDesktop()}>
              <KeyboardTerminal {...props} sessionId={sessionId} />
            </Match>
          </Switch>
        )}
      </Show>
    </div>
  );
}
