import "./composer.css";
import ArrowUp from "lucide-solid/icons/arrow-up";
import Bookmark from "lucide-solid/icons/bookmark";
import Paperclip from "lucide-solid/icons/paperclip";
import { createEffect, createSignal, type JSX, onMount, Show } from "solid-js";
import { api } from "../api/client.ts";
import { may } from "../api/device.ts";
import { createAction } from "../api/requests.ts";
import { member } from "../link/store.ts";
import { Button } from "../ui/button.tsx";
import { createDraft } from "../ui/draft.ts";
import { isComposing } from "../ui/events.ts";
import { ErrorNotice } from "../ui/notice.tsx";
import { isDesktop } from "../ui/platform.ts";
import { keepAboveKeyboard, keepFocus } from "./keyboard.ts";
import { Snippets } from "./snippets.tsx";
import { acceptFiles, uploadFiles } from "./upload.ts";

interface Draft {
  text: string;
  /** Stays the same until the text is edited, so that sending again after a lost reply sends nothing twice. */
  id: string;
}

function PromptBox(props: { sessionId: string }): JSX.Element {
  const { sessionId } = props;
  const [draft, setDraft] = createDraft<Draft | null>(`prompt:${sessionId}`, null);
  const [choosing, setChoosing] = createSignal(false);
  const text = (): string => draft()?.text ?? "";
  const hasEnded = (): boolean => member("sessions", sessionId)?.state === "ended";
  let frame!: HTMLDivElement;
  let box!: HTMLTextAreaElement;
  let picker!: HTMLInputElement;

  function edit(next: string): void {
    setDraft(next ? { text: next, id: crypto.randomUUID() } : null);
  }

  function append(more: string): void {
    edit(text() + (/\S$/.test(text()) ? " " : "") + more);
  }

  const attach = createAction(async (files: File[]) => append(`${(await uploadFiles(files)).join(" ")} `));
  const send = createAction(async (sent: Draft, afterEnd: boolean) => {
    await api("POST /api/sessions/:id/prompt", { params: { id: sessionId }, body: { ...sent, afterEnd } });
    // Whatever was typed meanwhile is the next prompt.
    if (text().startsWith(sent.text)) edit(text().slice(sent.text.length).trimStart());
  });
  const isReady = (): boolean => Boolean(text().trim()) && !send.busy() && !attach.busy();

  function submit(afterEnd = false): void {
    const sent = draft();
    if (sent && isReady()) send.run(sent, afterEnd);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const sends = isDesktop() ? !event.shiftKey : event.metaKey || event.ctrlKey;
    if (event.key !== "Enter" || isComposing(event) || !sends) return;
    event.preventDefault();
    submit();
  }

  createEffect(() => {
    // Writing the same value would end a composition.
    if (box.value !== text()) box.value = text();
    box.style.height = "";
    if (text()) box.style.height = `${box.scrollHeight + 2}px`;
  });
  onMount(() => {
    keepAboveKeyboard(frame);
    acceptFiles(frame, attach.run);
  });

  return (
    <div ref={frame} class="composer">
      <ErrorNotice message={attach.error() ?? (text() ? send.error() : undefined)} />
      <Show when={hasEnded() && text() && send.error()}>
        <Button onClick={() => submit(true)}>Send it to what is left in the pane</Button>
      </Show>
      <div class="composer-row">
        <Button
          variant="icon"
          aria-label="Attach a photo or file"
          held={attach.busy()}
          onClick={() => picker.click()}
        >
          <Paperclip />
        </Button>
        <Button variant="icon" aria-label="Snippets" onClick={() => setChoosing(true)}>
          <Bookmark />
        </Button>
        <textarea
          ref={box}
          rows={1}
          aria-label="Prompt"
          placeholder={attach.busy() ? "Uploading…" : "Write a prompt"}
          onInput={() => edit(box.value)}
          onKeyDown={onKeyDown}
        />
        <Button
          variant="primary"
          aria-label="Send"
          held={!isReady()}
          onMouseDown={keepFocus}
          onClick={() => submit()}
        >
          <ArrowUp />
        </Button>
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={() => {
          if (picker.files?.length) attach.run([...picker.files]);
          picker.value = "";
        }}
      />
      <Show when={choosing()}>
        <Snippets
          draft={text()}
          onClose={() => setChoosing(false)}
          onPick={(snippet) => {
            setChoosing(false);
            append(snippet);
            queueMicrotask(() => box.focus());
          }}
        />
      </Show>
    </div>
  );
}

/** A native box for a session's next prompt. It shows only to a device that may type. */
export function Composer(props: { sessionId: string }): JSX.Element {
  return (
    <Show keyed when={may("full") && props.sessionId}>
      {(sessionId) => <PromptBox sessionId={sessionId} />}
    </Show>
  );
}
