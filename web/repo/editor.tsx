import { useBeforeLeave } from "@solidjs/router";
import ChevronLeft from "lucide-solid/icons/chevron-left";
import Lock from "lucide-solid/icons/lock";
import { createEffect, createMemo, createSignal, type JSX, on, onCleanup, Show } from "solid-js";
import { imageType } from "../../shared/repo/images.ts";
import { createAction } from "../api/requests.ts";
import { Button } from "../ui/button.tsx";
import { ErrorNotice, Notice } from "../ui/notice.tsx";
import { guardUnsaved, leaveEditor } from "../ui/unsaved.ts";
import { createBuffer } from "./buffer.ts";
import { CodeEditor, focusEditorIn } from "./code-editor.tsx";
import { useRepo } from "./context.ts";
import { ConflictDialog, LeaveDialog } from "./editor-dialogs.tsx";
import { PathName } from "./parts.tsx";
import { Picture } from "./picture.tsx";

export function Editor(props: { path: string }): JSX.Element {
  const { params, changes, openPath } = useRepo();
  const { path } = props;
  let isPicked = Boolean(document.activeElement?.closest(".repo-finder"));
  const buffer = createBuffer(params.id, path, changes.reload);
  const load = createAction(buffer.load);
  const save = createAction(() => buffer.save());
  const [leave, setLeave] = createSignal<() => void>();

  // A file with no edits follows the agent's.
  const stamp = createMemo(
    () => `${changes.value()?.head} ${changes.value()?.files.find((file) => file.path === path)?.version}`,
  );
  createEffect(on(stamp, () => buffer.isDirty() || load.run()));

  let section!: HTMLElement;
  function ask(go: () => void): void {
    // A dialog gives the keyboard back to where it was, and staying means staying here.
    focusEditorIn(section);
    setLeave(() => go);
  }
  guardUnsaved({ isDirty: buffer.isDirty, ask });
  useBeforeLeave((event) => {
    if (!buffer.isDirty() || event.defaultPrevented || event.to === event.from.pathname) return;
    event.preventDefault();
    ask(() => event.retry(true));
  });
  const warn = (event: Event): unknown => buffer.isDirty() && event.preventDefault();
  const listening = new AbortController();
  addEventListener("beforeunload", warn, { signal: listening.signal });
  addEventListener("keydown", onKeyDown, { signal: listening.signal });
  onCleanup(() => listening.abort());

  function onKeyDown(event: KeyboardEvent): void {
    // By its place too: under a Korean layout, the key is not "s".
    const isS = event.key === "s" || (event.code === "KeyS" && !/^[a-z]$/i.test(event.key));
    // Elsewhere, Ctrl-S may be meant for a terminal.
    const isHere = (event.target as Element).closest(".repo-panel");
    if (!isS || event.altKey || !(event.metaKey || (event.ctrlKey && isHere))) return;
    event.preventDefault();
    if (buffer.isDirty()) save.run();
  }
  /** Only once, for a file that was just picked: following the disk must not take the keyboard. */
  function wantsKeyboard(): boolean {
    const wants = isPicked;
    isPicked = false;
    return wants;
  }
  function reload(): void {
    buffer.drop();
    load.run();
  }
  return (
    <section ref={section} class="repo-editor" aria-label="Editor">
      <div class="repo-editor-head">
        <Button variant="icon" aria-label="Close file" onClick={() => leaveEditor(() => openPath[1](null))}>
          <ChevronLeft />
        </Button>
        <p>
          <PathName path={path} />
          <small role="status">{buffer.isDirty() ? "Unsaved edits" : ""}</small>
        </p>
        <Show when={buffer.opened() && !buffer.opened()?.readOnly}>
          <Button variant="primary" held={!buffer.isDirty() || save.busy()} onClick={() => save.run()}>
            Save
          </Button>
        </Show>
      </div>
      <ErrorNotice message={load.error() ?? save.error()} />
      <Show keyed when={buffer.opened()}>
        {({ text, readOnly }) => (
          <>
            <Show when={readOnly}>
              <Notice tone="neutral" icon={<Lock />}>
                Read-only. {readOnly}
              </Notice>
            </Show>
            <Show
              when={!readOnly || !imageType(path)}
              fallback={<Picture label="Image" path={path} version={stamp()} />}
            >
              <CodeEditor
                path={path}
                text={text}
                readOnly={Boolean(readOnly)}
                focus={wantsKeyboard()}
                onEdit={buffer.edit}
              />
            </Show>
          </>
        )}
      </Show>
      <Show when={buffer.conflict()}>
        {(conflict) => (
          <ConflictDialog path={path} buffer={buffer} current={conflict().current} onReload={reload} />
        )}
      </Show>
      <LeaveDialog path={path} buffer={buffer} leave={leave()} onReload={reload} onClose={() => setLeave()} />
    </section>
  );
}
