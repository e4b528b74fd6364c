import Trash from "lucide-solid/icons/trash";
import { createSignal, For, type JSX, Show } from "solid-js";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Deleted } from "../../ui/deleted.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { TextArea } from "../../ui/fields.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";

interface SnippetsProps {
  /** Offered as the next snippet. */
  draft: string;
  onPick(text: string): void;
  onClose(): void;
}

export function Snippets(props: SnippetsProps): JSX.Element {
  const [text, setText] = createSignal(props.draft);
  const saved = createQuery(() => api("GET /api/snippets"));
  const save = createAction(async () => {
    saved.set(await api("POST /api/snippets", { body: { text: text() } }));
    setText("");
  });
  const [deleted, setDeleted] = createSignal<string[]>([]);
  const remove = createAction(async (snippet: { id: string; text: string }) => {
    saved.set(await api("DELETE /api/snippets/:id", { params: { id: snippet.id } }));
    setDeleted([...deleted(), snippet.text]);
  });
  async function restore(text: string): Promise<void> {
    saved.set(await api("POST /api/snippets", { body: { text } }));
    setDeleted(deleted().filter((other) => other !== text));
  }
  return (
    <Dialog title="Snippets" onClose={props.onClose}>
      <div class="stack">
        <Show
          when={saved.value()?.snippets.length}
          fallback={<p class="muted">Save what you often send, and it is one tap away on every device.</p>}
        >
          <ul class="panel snippets">
            <For each={saved.value()?.snippets}>
              {(snippet) => (
                <li>
                  <button type="button" class="truncate" onClick={() => props.onPick(snippet.text)}>
                    {snippet.text}
                  </button>
                  <Button
                    variant="icon"
                    aria-label={`Delete ${oneLine(snippet.text, 40)}`}
                    onClick={() => remove.run(snippet)}
                  >
                    <Trash />
                  </Button>
                </li>
              )}
            </For>
          </ul>
        </Show>
        <For each={deleted()}>{(text) => <Deleted name={text} onUndo={() => restore(text)} />}</For>
        <TextArea label="New snippet" value={text()} onValue={setText} />
        <ErrorNotice message={save.error() ?? remove.error() ?? saved.error()} />
        <Button held={save.busy() || !text().trim()} onClick={() => save.run()}>
          Save snippet
        </Button>
      </div>
    </Dialog>
  );
}
