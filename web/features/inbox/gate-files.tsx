import Paperclip from "lucide-solid/icons/paperclip";
import X from "lucide-solid/icons/x";
import { For, type JSX } from "solid-js";
import type { ItemOf } from "../../../shared/inbox/contract.ts";
import { MAX_ATTACHMENT_BYTES, MAX_LIST_LENGTH } from "../../../shared/loop/limits.ts";
import { upload } from "../../client/client.ts";
import { type Action, createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { createDraft } from "../../ui/draft.ts";
import { ErrorNotice } from "../../ui/notice.tsx";

interface Attachment {
  name: string;
  /** Its path in `_bus`. */
  file: string;
}

interface Attachments {
  list(): Attachment[];
  add: Action<[File[]]>;
  remove(attachment: Attachment): void;
}

/** With no time limit: a photo can take minutes on a weak link. */
async function attach(loopId: string, body: File): Promise<Attachment> {
  const { name } = body;
  if (body.size > MAX_ATTACHMENT_BYTES)
    throw new Error(`${name} is larger than ${MAX_ATTACHMENT_BYTES / 2 ** 20} MB. Attach a part of it.`);
  const call = { params: { id: loopId }, query: { name } };
  const { file } = await upload("POST /api/loops/:id/attachments", call, body);
  return { name, file };
}

/** Each is sent as it is picked, and kept as a draft: iOS may reload the app on its way back from the camera. */
export function createAttachments({ id, detail }: ItemOf<"gate">): Attachments {
  const [list, setList] = createDraft<Attachment[]>(`files:${id}`, []);
  const add = createAction(async (files: File[]) => {
    if (list().length + files.length > MAX_LIST_LENGTH)
      throw new Error(`An answer takes ${MAX_LIST_LENGTH} files at most. Pick fewer.`);
    for (const file of files) {
      const sent = await attach(detail.loopId, file);
      setList([...list(), sent]);
    }
  });
  return { list, add, remove: (gone) => setList(list().filter((one) => one !== gone)) };
}

export function AttachmentPicker(props: { attachments: Attachments }): JSX.Element {
  const { list, add, remove } = props.attachments;
  let input!: HTMLInputElement;
  function send(): void {
    add.run([...(input.files ?? [])]);
    input.value = "";
  }
  return (
    <div class="gate-files">
      <For each={list()}>
        {(attachment) => (
          <div class="gate-file">
            <span class="truncate">{attachment.name}</span>
            <Button
              variant="icon"
              aria-label={`Remove ${attachment.name}`}
              onClick={() => remove(attachment)}
            >
              <X />
            </Button>
          </div>
        )}
      </For>
      <input ref={input} type="file" multiple hidden onChange={send} />
      <Button variant="quiet" held={add.busy()} onClick={() => input.click()}>
        <Paperclip /> {add.busy() ? "Sending…" : "Attach photos or logs"}
      </Button>
      <ErrorNotice message={add.error()} />
    </div>
  );
}
