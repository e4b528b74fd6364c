import { type JSX, Show } from "solid-js";
import type { Loop } from "../../../shared/loop/contract.ts";
import { MAX_DOCUMENT_CHARACTERS, PAGE_REFRESH_MS } from "../../../shared/loop/limits.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { createDraft } from "../../ui/draft.ts";
import { TextArea } from "../../ui/fields.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";

/** Edits that are not saved stay with the loop, so closing this loses nothing. */
export function ConfigDialog(props: { loop: Loop; onClose(): void }): JSX.Element {
  const params = { id: props.loop.id };
  const file = createQuery(() => api("GET /api/loops/:id/config", { params }), PAGE_REFRESH_MS);
  const [edit, setEdit] = createDraft<{ text: string; before: string } | null>(`config:${params.id}`, null);
  async function save(): Promise<void> {
    const body = edit();
    if (body) await api("PUT /api/loops/:id/config", { params, body });
    setEdit(null);
  }
  return (
    <FormDialog title="Config" action="Save" onSubmit={save} onClose={props.onClose}>
      <div class="loop-config">
        <TextArea
          label={`${props.loop.repo}/_bus/config.jsonc`}
          rows={16}
          wrap="off"
          autocapitalize="none"
          autocorrect="off"
          spellcheck={false}
          maxLength={MAX_DOCUMENT_CHARACTERS}
          readOnly={!file.value()}
          value={edit()?.text ?? file.value()?.text ?? ""}
          onValue={(text) => setEdit({ text, before: edit()?.before ?? file.value()?.text ?? "" })}
        />
      </div>
      <ErrorNotice message={file.error()} />
      <Show when={edit()}>
        <Button variant="quiet" onClick={() => setEdit(null)}>
          Drop my edits
        </Button>
      </Show>
    </FormDialog>
  );
}
