import { batch, createSignal, onCleanup } from "solid-js";
import { withPlainEndings } from "../../shared/repo/line-endings.ts";
import type { FileText } from "../../shared/repo/model.ts";
import { ApiError, api } from "../api/client.ts";
import { createDraft } from "../ui/draft.ts";
import { onEvent } from "../ui/events.ts";

// Storing a large file at every key would be felt.
const DRAFT_DELAY_MS = 300;

export interface FileBuffer {
  /** What the editor starts from. A new value replaces its text. */
  opened(): { text: string; readOnly: string | null } | undefined;
  text(): string;
  isDirty(): boolean;
  /** What a save found on disk instead: null when the file has been deleted. */
  conflict(): { current: FileText | null } | undefined;
  load(): Promise<void>;
  edit(text: { toString(): string }): void;
  /** False when it met a conflict. */
  save(options?: { overwrite: boolean }): Promise<boolean>;
  /** Forgets the edits. */
  drop(): void;
  dismissConflict(): void;
}

/** One file being edited. Unsaved text is kept on this device, so that no reload or shortcut loses it. */
export function createBuffer(sessionId: string, path: string, onSaved: () => Promise<void>): FileBuffer {
  const call = { params: { id: sessionId }, query: { path } };
  const [draft, setDraft] = createDraft<{ text: string; version: string } | null>(
    `file:${sessionId}:${path}`,
    null,
  );
  const [opened, setOpened] = createSignal<ReturnType<FileBuffer["opened"]>>();
  const [conflict, setConflict] = createSignal<ReturnType<FileBuffer["conflict"]>>();
  const [isDirty, setDirty] = createSignal(false);
  /** What the edits began from. Its text is unknown once the disk has moved on. */
  let base: { version: string; text?: string } = { version: "" };
  let latest: { toString(): string } = "";
  let timer: number | undefined;

  function keep(): void {
    clearTimeout(timer);
    timer = undefined;
    const text = latest.toString();
    setDirty(text !== base.text);
    setDraft(isDirty() ? { text, version: base.version } : null);
  }
  const keepPending = (): void => void (timer && keep());
  onEvent(window, "pagehide", keepPending);
  onCleanup(keepPending);

  async function load(): Promise<void> {
    const kept = draft();
    const before = latest;
    const file = await api("GET /api/sessions/:id/file", call).catch((failure) => {
      // Edits to a file that has since been deleted can still be saved.
      if (kept && failure.code === "no_file") return undefined;
      throw failure;
    });
    if (latest !== before || (opened() && file?.version === base.version && latest === base.text)) return;
    const onDisk = file && withPlainEndings(file.content);
    const version = kept?.version ?? file?.version ?? "";
    base = { version, text: version === file?.version ? onDisk : undefined };
    latest = kept?.text ?? onDisk ?? "";
    setDirty(latest !== base.text);
    setOpened({ text: latest.toString(), readOnly: kept ? null : (file?.readOnly ?? null) });
  }

  async function save({ overwrite } = { overwrite: false }): Promise<boolean> {
    const content = latest.toString();
    const version = overwrite ? conflict()?.current?.version : base.version;
    try {
      const saved = await api("PUT /api/sessions/:id/file", { ...call, body: { content, version } });
      base = { version: saved.version, text: content };
      if (latest.toString() === content) latest = content;
      keep();
      await onSaved();
      setConflict();
      return true;
    } catch (failure) {
      if (!(failure instanceof ApiError && failure.code === "file_changed")) throw failure;
      setConflict(failure.body as { current: FileText | null });
      return false;
    }
  }

  return {
    opened,
    isDirty,
    conflict,
    load,
    save,
    text: () => latest.toString(),
    dismissConflict: () => setConflict(),
    edit(text) {
      latest = text;
      setDirty(true);
      clearTimeout(timer);
      timer = setTimeout(keep, DRAFT_DELAY_MS);
    },
    drop() {
      clearTimeout(timer);
      timer = undefined;
      batch(() => [setDraft(null), setDirty(false), setConflict(), setOpened()]);
    },
  };
}
