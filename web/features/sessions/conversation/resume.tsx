import "./resume.css";
import { createEffect, createSignal, For, type JSX, on, onCleanup, Show } from "solid-js";
import type { Session } from "../../../../shared/sessions/contract.ts";
import type { PastConversation } from "../../../../shared/sessions/conversation/contract.ts";
import { MAX_SEARCH_CHARACTERS } from "../../../../shared/sessions/conversation/limits.ts";
import { api } from "../../../client/client.ts";
import type { Where } from "../../../client/machines.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { TextField } from "../../../ui/fields.tsx";
import { Badge, ErrorNotice } from "../../../ui/notice.tsx";
import { MachinePicker } from "../../machines/picker.tsx";
import { folderName } from "../describe.ts";

/** A search reads many files, so it waits for the end of a word. */
const TYPING_PAUSE_MS = 200;

interface ResumeProps {
  /** With the new session, or the one that already has the conversation open. `onClose` follows. */
  onResumed(session: Session): void;
  onClose(): void;
}

/** Starts a session from a past conversation. */
export function ResumeDialog(props: ResumeProps): JSX.Element {
  const [past, setPast] = createSignal<PastConversation[]>([]);
  const [next, setNext] = createSignal<number | null>(null);
  const [filter, setFilter] = createSignal("");
  const [isLooking, setIsLooking] = createSignal(true);
  const [error, setError] = createSignal<string>();
  const [machine, setMachine] = createSignal<Where>(null);
  let newest = 0;
  /** Goes on through pages that have no match. A newer search ends it. */
  async function load(earlier: PastConversation[], before?: number): Promise<void> {
    const attempt = ++newest;
    setIsLooking(true);
    const query = { before, search: filter().trim() || undefined };
    const page = await api("GET /api/conversations", { query, machine: machine() }).catch(
      (failure: Error) => failure,
    );
    if (attempt !== newest) return;
    if (page instanceof Error) setError(page.message);
    else if (!page.conversations.length && page.next !== null) return load(earlier, page.next);
    else {
      setError();
      setPast([...earlier, ...page.conversations]);
      setNext(page.next);
    }
    setIsLooking(false);
  }
  const resume = createAction(async (id: string) => {
    props.onResumed((await api("POST /api/conversations/:id/resume", { params: { id } })).session);
    props.onClose();
  });
  createEffect(
    on([filter, machine], ([text, where], before) => {
      if (where !== before?.[1]) {
        setPast([]);
        setNext(null);
      }
      setIsLooking(true);
      const timer = setTimeout(() => load([]), text ? TYPING_PAUSE_MS : 0);
      onCleanup(() => {
        newest++;
        clearTimeout(timer);
      });
    }),
  );
  return (
    <Dialog title="Resume a conversation" onClose={props.onClose}>
      <div class="stack">
        <MachinePicker value={machine()} onValue={setMachine} />
        <TextField
          label="Search by title, first prompt, folder or branch"
          type="search"
          maxLength={MAX_SEARCH_CHARACTERS}
          autofocus
          value={filter()}
          onValue={setFilter}
        />
        <ul class="panel past-conversations" aria-busy={isLooking() || resume.busy()}>
          <For each={past()} fallback={<li class="row muted">{isLooking() ? "Looking…" : "None found."}</li>}>
            {({ id, title, cwd, agentMark, updatedAt, sessionId }) => (
              <li>
                <button type="button" class="row" onClick={() => resume.run(id)}>
                  <span>
                    <span class="truncate">{title}</span>
                    <small class="truncate">
                      {agentMark && `${agentMark} · `}
                      {folderName(cwd)} · <Elapsed since={updatedAt} /> ago
                    </small>
                  </span>
                  {sessionId && <Badge tone="good">Open</Badge>}
                </button>
              </li>
            )}
          </For>
        </ul>
        <ErrorNotice message={resume.error() ?? error()} />
        <Show when={next() !== null}>
          <Button held={isLooking()} onClick={() => load(past(), next() ?? undefined)}>
            Look further back
          </Button>
        </Show>
      </div>
    </Dialog>
  );
}
