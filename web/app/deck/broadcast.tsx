import "./broadcast.css";
import { For, type JSX, onCleanup, Show } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { NewPrompt } from "../../../shared/terminal/contract.ts";
import { MAX_PROMPT_CHARACTERS } from "../../../shared/terminal/limits.ts";
import { live, member } from "../../client/store.ts";
import { projectName, shownState } from "../../features/sessions/describe.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { createDraft } from "../../ui/draft.ts";
import { isComposing } from "../../ui/events.ts";
import { Choice, TextArea } from "../../ui/fields.tsx";
import { Badge } from "../../ui/notice.tsx";
import { randomId } from "../../ui/random-id.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { type Delivery, describeDeliveries, OUTCOMES, sendToEach } from "./deliveries.ts";
import type { Closable } from "./overlay.tsx";
import { oldestFirst, sessionsHere, workspaceOf } from "./workspace.ts";

/** A prompt with its audience and results. They stay together, so that sending again reaches nobody twice. */
interface Task extends Pick<NewPrompt, "id" | "text"> {
  chosen: string[];
  deliveries: Record<string, Delivery>;
}

const NO_TASK: Task = { id: "", text: "", chosen: [], deliveries: {} };

// Outside the dialog, which may be closed while results still come in.
const [task, setTask] = createDraft("broadcast-task", NO_TASK);
const change = (changes: Partial<Task>): void => setTask({ ...task(), ...changes });
const text = (): string => task().text;
const chosen = (): string[] => task().chosen;
const setChosen = (ids: string[]): void => change({ chosen: ids });
const deliveries = (): Task["deliveries"] => task().deliveries;
const due = (): string[] =>
  chosen().filter((id) => deliveries()[id]?.outcome !== "sent" && member("sessions", id));

const send = createAction(async () => {
  if (!text().trim() || !due().length) return;
  await sendToEach(due(), { id: task().id, text: text() }, (id, delivery) =>
    change({ deliveries: { ...deliveries(), [id]: delivery } }),
  );
  if (!due().length) change({ text: "" });
});

/** Those who have a prompt already do not get its correction, unless they are ticked again. */
function write(typed: string): void {
  setTask({ id: randomId(), text: typed, chosen: text() ? due() : chosen(), deliveries: {} });
}

export function Broadcast(props: Closable): JSX.Element {
  onCleanup(() => text() || setTask(NO_TASK));
  const canReceive = ({ id, takesPrompts, state }: Session): boolean =>
    id in deliveries() || (takesPrompts && state !== "ended");
  const candidates = (): Session[] =>
    [...new Set([...sessionsHere(), ...oldestFirst(live.sessions)])].filter(canReceive);

  function sendOnChord(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey) || isComposing(event)) return;
    event.preventDefault();
    send.run();
  }

  return (
    <Dialog title="Broadcast a prompt" onClose={props.onClose}>
      <form class="stack broadcast" onKeyDown={sendOnChord}>
        <TextArea
          label="Prompt"
          autofocus
          readOnly={send.busy()}
          maxLength={MAX_PROMPT_CHARACTERS}
          value={text()}
          onValue={write}
        />
        <div class="broadcast-choose">
          <small>Send to</small>
          <Button
            variant="quiet"
            onClick={() =>
              setChosen(
                sessionsHere()
                  .filter(canReceive)
                  .map(({ id }) => id),
              )
            }
          >
            This workspace
          </Button>
          <Button variant="quiet" onClick={() => setChosen(candidates().map(({ id }) => id))}>
            All
          </Button>
          <Button variant="quiet" onClick={() => setChosen([])}>
            None
          </Button>
        </div>
        <ul class="panel" aria-label="Sessions">
          <For
            each={candidates()}
            fallback={<li class="row muted">No session can take a prompt from here.</li>}
          >
            {(session) => {
              const delivery = (): Delivery | undefined => deliveries()[session.id];
              const badge = (): ReturnType<typeof shownState> => {
                const outcome = delivery()?.outcome;
                return outcome ? OUTCOMES[outcome] : shownState(session);
              };
              return (
                <li>
                  <Choice
                    type="checkbox"
                    label={<div class="truncate">{session.title}</div>}
                    hint={
                      delivery()?.why ? (
                        <Sentence text={delivery()?.why} />
                      ) : (
                        [session.agentMark, projectName(session), workspaceOf(session.id)?.name]
                          .filter(Boolean)
                          .join(" · ")
                      )
                    }
                    checked={chosen().includes(session.id)}
                    onChecked={(on) =>
                      setChosen(on ? [...chosen(), session.id] : chosen().filter((id) => id !== session.id))
                    }
                  />
                  <Badge tone={badge().tone}>{badge().label}</Badge>
                </li>
              );
            }}
          </For>
        </ul>
        <p role="status">
          <Show when={!send.busy()}>{describeDeliveries(deliveries())}</Show>
        </p>
        <Button
          variant="primary"
          held={send.busy() || !due().length || !text().trim()}
          onClick={() => send.run()}
        >
          {due().length ? `Send to ${due().length} ${due().length === 1 ? "session" : "sessions"}` : "Send"}
        </Button>
      </form>
    </Dialog>
  );
}
