import { type JSX, Show } from "solid-js";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { member } from "../../client/store.ts";
import { Button } from "../../ui/button.tsx";
import { Completions } from "./completions.tsx";
import { type Draft, PromptBox } from "./prompt-box.tsx";

function SessionComposer(props: { sessionId: string }): JSX.Element {
  const { sessionId } = props;
  const hasEnded = (): boolean => member("sessions", sessionId)?.state === "ended";
  const send = (draft: Draft, afterEnd = false): Promise<unknown> =>
    api("POST /api/sessions/:id/prompt", { params: { id: sessionId }, body: { ...draft, afterEnd } });
  return (
    <PromptBox sessionId={sessionId} send={send}>
      {(field) => (
        <>
          <Show when={hasEnded() && field.failed()}>
            <Button onClick={() => field.submit((draft) => send(draft, true))}>
              Send it to what is left in the pane
            </Button>
          </Show>
          <Completions sessionId={sessionId} field={field} />
        </>
      )}
    </PromptBox>
  );
}

/** The box for a session's next prompt. It shows only to a device that may type. */
export function Composer(props: { sessionId: string }): JSX.Element {
  return (
    <Show keyed when={may("full") && props.sessionId}>
      {(sessionId) => <SessionComposer sessionId={sessionId} />}
    </Show>
  );
}
