import "./composer.css";
import ArrowUp from "lucide-solid/icons/arrow-up";
import Bookmark from "lucide-solid/icons/bookmark";
import Paperclip from "lucide-solid/icons/paperclip";
import { batch, createEffect, createSignal, type JSX, onCleanup, onMount, Show, untrack } from "solid-js";
import { api } from "../../client/client.ts";
import { ApiError } from "../../client/http.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { createDraft } from "../../ui/draft.ts";
import { isComposing, onEvent } from "../../ui/events.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { isDesktop } from "../../ui/platform.ts";
import { randomId } from "../../ui/random-id.ts";
import { keepAboveKeyboard, keepFocus } from "./keyboard.ts";
import { Snippets } from "./snippets.tsx";
import { acceptFiles, uploadFiles } from "./upload.ts";

export interface Draft {
  text: string;
  /** Stays the same until the text is edited, so that sending again after a lost reply sends nothing twice. */
  id: string;
}

/** What the parts around a box may see of it and do to it. */
export interface PromptField {
  text(): string;
  caret(): number;
  /** Replaces a range of the text, and leaves the caret after the new part. */
  replace(start: number, end: number, text: string): void;
  /** `handle` sees each key first. A key whose default it prevents sends nothing. */
  onKeyDown(handle: (event: KeyboardEvent) => void): void;
  /** Whether the last attempt to send the text failed. */
  failed(): boolean;
  /** Sends the text, by `send` if that is given. */
  submit(send?: Send): void;
}

/** Resolves once the text was taken. Until then, and after a failure, the draft stays. */
type Send = (draft: Draft) => Promise<unknown>;

interface PromptBoxProps {
  /** The box has this session's draft, for the box's whole life. */
  sessionId: string;
  send: Send;
  label?: string;
  placeholder?: string;
  /** Shown above the row. */
  children?: (field: PromptField) => JSX.Element;
}

/** A native box that takes typing, dictation, snippets and files. */
export function PromptBox(props: PromptBoxProps): JSX.Element {
  const [draft, setDraft] = createDraft<Draft | null>(`prompt:${props.sessionId}`, null);
  const [caret, setCaret] = createSignal(0);
  const keyHandlers = new Set<(event: KeyboardEvent) => void>();
  const [choosing, setChoosing] = createSignal(false);
  /** What the agent's own box holds, when that is why the text was refused. */
  const [inTheWay, setInTheWay] = createSignal<string>();
  const text = (): string => draft()?.text ?? "";
  let frame!: HTMLDivElement;
  let box!: HTMLTextAreaElement;
  let picker!: HTMLInputElement;

  function edit(next: string): void {
    setDraft(next ? { text: next, id: randomId() } : null);
  }

  function append(more: string): void {
    edit(text() + (/\S$/.test(text()) ? " " : "") + more);
  }

  const attach = createAction(async (files: File[]) =>
    append(`${(await uploadFiles(props.sessionId, files)).join(" ")} `),
  );
  const send = createAction(async (sent: Draft, deliver: Send) => {
    setInTheWay();
    await deliver(sent).catch((error: unknown) => {
      if (error instanceof ApiError && "typed" in error.body) setInTheWay(String(error.body.typed));
      throw error;
    });
    // Whatever was typed meanwhile is the next prompt.
    if (text().startsWith(sent.text)) edit(text().slice(sent.text.length).trimStart());
  });
  const isReady = (): boolean => Boolean(text().trim()) && !send.busy() && !attach.busy();

  function submit(deliver = props.send): void {
    const sent = draft();
    if (sent && isReady()) send.run(sent, deliver);
  }

  function clearAndSubmit(typed: string): void {
    submit(async (sent) => {
      await api("POST /api/sessions/:id/clear-prompt", { params: { id: props.sessionId }, body: { typed } });
      await props.send(sent);
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    for (const handle of keyHandlers) handle(event);
    if (event.defaultPrevented) return;
    const sends = isDesktop() ? !event.shiftKey : event.metaKey || event.ctrlKey;
    if (event.key !== "Enter" || isComposing(event) || !sends) return;
    event.preventDefault();
    submit();
  }

  const field: PromptField = {
    text,
    caret,
    submit,
    failed: () => Boolean(text() && send.error()),
    replace(start, end, part) {
      box.setRangeText(part, start, end, "end");
      onInput();
      box.focus();
    },
    onKeyDown(handle) {
      keyHandlers.add(handle);
      onCleanup(() => keyHandlers.delete(handle));
    },
  };

  function onInput(): void {
    batch(() => {
      edit(box.value);
      setCaret(box.selectionEnd);
    });
  }

  onEvent(document, "selectionchange", () => setCaret(box.selectionEnd));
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
      <Show when={field.failed() && inTheWay()}>
        {(typed) => <Button onClick={() => clearAndSubmit(typed())}>Clear that and send mine</Button>}
      </Show>
      {untrack(() => props.children?.(field))}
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
          aria-label={props.label ?? "Prompt"}
          placeholder={attach.busy() ? "Uploading…" : (props.placeholder ?? "Write a prompt")}
          onInput={onInput}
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
