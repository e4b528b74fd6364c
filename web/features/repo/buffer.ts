import { createSignal, onCleanup } from "solid-js";
import { machineOf, ownId } from "../../../shared/machines/ids.ts";
import { CHANGES_POLL_MS } from "../../../shared/repo/limits.ts";
import { withPlainEndings } from "../../../shared/repo/line-endings.ts";
import type { FileText } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { ApiError } from "../../client/http.ts";
import { createQuery } from "../../client/query.ts";
import { onEvent } from "../../ui/events.ts";
import { keepEdit, keptEdit, type TreeFile } from "./edits.ts";

// Storing a large file at every key would be felt.
const KEEP_DELAY_MS = 300;

const MISSING: Record<string, "file" | "folder"> = {
  no_file: "file",
  folder_gone: "folder",
  no_repo: "folder",
};

export interface FileBuffer {
  /** What the editor is given. A new value replaces its text. */
  content(): { text: string } | undefined;
  /** The file as it was last seen on disk. */
  onDisk(): FileText | undefined;
  /** What is gone from the disk, if anything. */
  missing(): "file" | "folder" | undefined;
  error(): string | undefined;
  text(): string;
  isDirty(): boolean;
  /** The file has changed under the edits. */
  isStale(): boolean;
  /** A save found another version on disk, or none. */
  hasConflict(): boolean;
  dismissConflict(): void;
  edit(text: { toString(): string }): void;
  save(options?: { overwrite: boolean }): Promise<void>;
  /** Goes back to what is on disk, and returns what undoes that. */
  drop(): () => void;
}

/** One file being edited. Without edits it follows the disk. With them, they are kept on this device. */
export function createBuffer(file: TreeFile, onSaved?: () => unknown): FileBuffer {
  const [machine, query] = [machineOf(file.root), { root: ownId(file.root), path: file.path }];
  const kept = keptEdit(file);
  const [content, setContent] = createSignal(kept && { text: kept.text });
  const [onDisk, setOnDisk] = createSignal<FileText>();
  const [missing, setMissing] = createSignal<"file" | "folder">();
  const [isDirty, setDirty] = createSignal(Boolean(kept));
  const [isStale, setStale] = createSignal(false);
  const [hasConflict, setConflict] = createSignal(false);
  /** What the edits began from. Its text is unknown if the disk moved on while the file was closed. */
  let base: { version: string; text?: string } = kept ? { version: kept.version } : { version: "", text: "" };
  let latest: { toString(): string } = kept?.text ?? "";
  let seen: FileText | undefined;
  let timer: number | undefined;

  function show(text: string): void {
    latest = text;
    setContent({ text });
  }

  function settle(): void {
    clearTimeout(timer);
    timer = undefined;
    const theirs = withPlainEndings(seen?.content ?? "");
    if (seen?.version === base.version) base.text ??= theirs;
    else if (seen && [base.text, theirs].includes(latest.toString())) {
      base = { version: seen.version, text: theirs };
      show(theirs);
    }
    const text = latest.toString();
    // A clean editor leaves alone what another window keeps of this file.
    if (isDirty() || text !== base.text)
      keepEdit(file, text === base.text ? null : { text, version: base.version });
    setDirty(text !== base.text);
    setStale(Boolean(seen && seen.version !== base.version));
  }

  function see(current: FileText | undefined): void {
    seen = current;
    setOnDisk(current);
    if (current) setMissing();
    settle();
  }

  const settlePending = (): void => void (timer && settle());
  // iOS freezes a hidden app, timers and all, and may end it with no further event.
  for (const type of ["visibilitychange", "pagehide", "beforeunload"]) onEvent(window, type, settlePending);
  onCleanup(settlePending);

  const disk = createQuery(async () => {
    const before = seen;
    try {
      const reply = await api("GET /api/file", { machine, query: { ...query, unless: before?.version } });
      // A save that ended meanwhile knows better.
      if (reply.file && seen === before) see(reply.file);
    } catch (failure) {
      const what = MISSING[(failure as ApiError).code];
      if (!what) throw failure;
      if (seen !== before) return;
      setMissing(what);
      if (seen) see(undefined);
    }
  }, CHANGES_POLL_MS);

  async function save({ overwrite } = { overwrite: false }): Promise<void> {
    const text = latest.toString();
    const body = { content: text, version: overwrite ? seen?.version : base.version };
    try {
      const saved = await api("PUT /api/file", { machine, query, body });
      base = { version: saved.version, text };
      see(saved);
      await onSaved?.();
      setConflict(false);
    } catch (failure) {
      if (!(failure instanceof ApiError && failure.code === "file_changed")) throw failure;
      see((failure.body as { current: FileText | null }).current ?? undefined);
      setConflict(isDirty());
    }
  }

  function drop(): () => void {
    const dropped = { base, text: latest.toString() };
    base = { version: seen?.version ?? "", text: withPlainEndings(seen?.content ?? "") };
    show(base.text as string);
    settle();
    setConflict(false);
    return () => {
      base = dropped.base;
      show(dropped.text);
      settle();
    };
  }

  return {
    ...{ content, onDisk, missing, isDirty, isStale, hasConflict, save, drop },
    error: disk.error,
    text: () => latest.toString(),
    dismissConflict: () => setConflict(false),
    edit(text) {
      latest = text;
      setDirty(true);
      clearTimeout(timer);
      timer = setTimeout(settle, KEEP_DELAY_MS);
    },
  };
}
