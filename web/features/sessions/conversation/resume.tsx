import "./resume.css";
import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import { folded } from "../../../../shared/platform/folded.ts";
import type { Session } from "../../../../shared/sessions/contract.ts";
import type { PastConversation } from "../../../../shared/sessions/conversation/contract.ts";
import { api } from "../../../client/client.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { TextField } from "../../../ui/fields.tsx";
import { Badge, ErrorNotice } from "../../../ui/notice.tsx";
import { folderName } from "../describe.ts";

interface ResumeProps {
  /** With the new session, or the one that already has the conversation open. `onClose` follows. */
  onResumed(session: Session): void;
  onClose(): void;
}

/** Starts a session from a past conversation. */
export function ResumeDialog(props: ResumeProps): JSX.Element {
  const [past, setPast] = createSignal<PastConversation[]>([]);
  const [next, setNext] = createSignal<number | null>();
  const [filter, setFilter] = createSignal("");
  const load = createAction(async () => {
    const page = await api("GET /api/conversations", { query: { before: next() ?? undefined } });
    setPast([...past(), ...page.conversations]);
    setNext(page.next);
  });
  const resume = createAction(async (id: string) => {
    props.onResumed((await api("POST /api/conversations/:id/resume", { params: { id } })).session);
    props.onClose();
  });
  const shown = (): PastConversation[] => {
    const words = folded(filter()).split(/\s+/);
    return past().filter(({ title, cwd }) => words.every((word) => folded(`${title} ${cwd}`).includes(word)));
  };
  onMount(load.run);
  return (
    <Dialog title="Resume a conversation" onClose={props.onClose}>
      <div class="stack">
        <TextField
          label="Filter by title or folder"
          type="search"
          autofocus
          value={filter()}
          onValue={setFilter}
        />
        <ul class="panel past-conversations" aria-busy={load.busy() || resume.busy()}>
          <For
            each={shown()}
            fallback={<li class="row muted">{load.busy() ? "Looking…" : "None found."}</li>}
          >
            {({ id, title, cwd, updatedAt, sessionId }) => (
              <li>
                <button type="button" class="row" onClick={() => resume.run(id)}>
                  <span>
                    <span class="truncate">{title}</span>
                    <small class="truncate">
                      {folderName(cwd)} · <Elapsed since={updatedAt} /> ago
                    </small>
                  </span>
                  {sessionId && <Badge tone="good">Open</Badge>}
                </button>
              </li>
            )}
          </For>
        </ul>
        <ErrorNotice message={resume.error() ?? load.error()} />
        <Show when={next() !== null}>
          <Button held={load.busy()} onClick={load.run}>
            Look further back
          </Button>
        </Show>
      </div>
    </Dialog>
  );
}
