import ChevronLeft from "lucide-solid/icons/chevron-left";
import Info from "lucide-solid/icons/info";
import Lock from "lucide-solid/icons/lock";
import Trash from "lucide-solid/icons/trash";
import { createMemo, createSignal, type JSX, onCleanup, Show } from "solid-js";
import { ownId } from "../../../shared/machines/ids.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNotice, Notice } from "../../ui/notice.tsx";
import { createBuffer, type FileBuffer } from "./buffer.ts";
import { CodeEditor } from "./code-editor.tsx";
import { ConflictDialog } from "./conflict-dialog.tsx";
import type { TreeFile } from "./edits.ts";
import { PathName, Toast } from "./parts.tsx";

interface EditorProps {
  /** Read once. Another file needs a new editor. */
  file: TreeFile;
  /** To open at. */
  line?: number;
  /** Set when the file is not in the tree that is on show around the editor. */
  isElsewhere: boolean;
  /** Draws the file, if it is an image. */
  picture?: (version: string) => JSX.Element;
  onSaved?(): unknown;
  onClose(): void;
}

function Missing(props: { buffer: FileBuffer }): JSX.Element {
  const [copied, setCopied] = createSignal(false);
  const copy = createAction(() =>
    navigator.clipboard.writeText(props.buffer.text()).then(() => setCopied(true)),
  );
  return (
    <Notice tone="waiting" icon={<Info />}>
      <p>
        {props.buffer.missing() === "file"
          ? "This file has been deleted."
          : "This file's folder has been removed."}
        {props.buffer.isDirty() && " Your edits are kept on this device."}
      </p>
      <Show when={props.buffer.isDirty() && props.buffer.missing() === "folder"}>
        <div class="repo-missing">
          <Button onClick={() => copy.run()}>{copied() ? "Copied" : "Copy the text"}</Button>
          <a class="button" href="/settings/undo">
            Look in Undo
          </a>
        </div>
        <ErrorNotice message={copy.error()} />
      </Show>
    </Notice>
  );
}

function onSaveKey(save: () => void): void {
  function onKeyDown(event: KeyboardEvent): void {
    // By its place too: under a Korean layout, the key is not "s".
    const isS = event.key === "s" || (event.code === "KeyS" && !/^[a-z]$/i.test(event.key));
    // Elsewhere, Ctrl-S may be meant for a terminal.
    const isHere = (event.target as Element).closest(".repo-panel");
    if (!isS || event.altKey || !(event.metaKey || (event.ctrlKey && isHere))) return;
    event.preventDefault();
    save();
  }
  addEventListener("keydown", onKeyDown);
  onCleanup(() => removeEventListener("keydown", onKeyDown));
}

/** Leaving it asks nothing: its edits stay with the file, and are listed until they are saved or discarded. */
export function Editor(props: EditorProps): JSX.Element {
  const { path, root } = props.file;
  let isPicked = Boolean(document.activeElement?.closest(".repo-finder"));
  const buffer = createBuffer(props.file, props.onSaved);
  const save = createAction(() => buffer.save());
  const [undrop, setUndrop] = createSignal<() => void>();
  const readOnly = createMemo(() => (buffer.isDirty() ? null : (buffer.onDisk()?.readOnly ?? null)));
  const status = (): string => (buffer.isStale() ? "Unsaved edits, and it changed on disk" : "Unsaved edits");
  onSaveKey(() => buffer.isDirty() && save.run());

  /** Only once, for a file that was just picked: following the disk must not take the keyboard. */
  function wantsKeyboard(): boolean {
    const wants = isPicked;
    isPicked = false;
    return wants;
  }
  function drop(): void {
    const undo = buffer.drop();
    setUndrop(() => undo);
  }
  function edit(text: { toString(): string }): void {
    // Undoing the discard now would drop these newer edits.
    setUndrop();
    buffer.edit(text);
  }
  function bringBack(): void {
    undrop()?.();
    setUndrop();
  }
  return (
    <section class="repo-editor" aria-label="Editor">
      <div class="repo-editor-head">
        <Button variant="icon" aria-label="Close file" onClick={() => props.onClose()}>
          <ChevronLeft />
        </Button>
        <p>
          <PathName path={props.isElsewhere ? `${ownId(root)}/${path}` : path} />
          <small role="status">{buffer.isDirty() ? status() : ""}</small>
        </p>
        <Show when={buffer.isDirty()}>
          <Button variant="icon" aria-label="Discard edits" title="Discard edits" onClick={drop}>
            <Trash />
          </Button>
        </Show>
        <Show when={buffer.content() && !readOnly()}>
          <Button variant="primary" held={!buffer.isDirty() || save.busy()} onClick={() => save.run()}>
            Save
          </Button>
        </Show>
      </div>
      <ErrorNotice message={save.error() ?? buffer.error()} />
      <Show when={buffer.missing()}>
        <Missing buffer={buffer} />
      </Show>
      <Show when={readOnly()}>
        <Notice tone="neutral" icon={<Lock />}>
          Read-only. {readOnly()}
        </Notice>
      </Show>
      <Show when={buffer.content()}>
        {(content) => (
          <Show
            when={readOnly()}
            fallback={
              <CodeEditor
                path={path}
                content={content()}
                line={props.line}
                readOnly={false}
                focus={wantsKeyboard()}
                onEdit={edit}
              />
            }
          >
            {props.picture?.(buffer.onDisk()?.version ?? "") ?? (
              <CodeEditor
                path={path}
                content={content()}
                line={props.line}
                readOnly
                focus={wantsKeyboard()}
                onEdit={edit}
              />
            )}
          </Show>
        )}
      </Show>
      <Show when={undrop()}>
        <Toast
          icon={<Trash />}
          action={<Button onClick={bringBack}>Undo</Button>}
          onClose={() => setUndrop()}
        >
          Discarded your edits
        </Toast>
      </Show>
      <Show when={buffer.hasConflict()}>
        <ConflictDialog path={path} buffer={buffer} onReload={drop} />
      </Show>
    </section>
  );
}
