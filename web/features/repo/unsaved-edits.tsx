import "./worktree-offers.css";
import Pencil from "lucide-solid/icons/pencil";
import { For, type JSX, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { may } from "../../client/device.ts";
import { projectName } from "../sessions/describe.ts";
import { editedFiles, type TreeFile } from "./edits.ts";

/** The files with unsaved edits on this device: all of them, or those of one working tree. */
export function UnsavedEdits(props: { root?: string; onOpen?(path: string): void }): JSX.Element {
  const files = (): TreeFile[] => editedFiles().filter(({ root }) => root === (props.root ?? root));
  function open(event: MouseEvent, { path }: TreeFile): void {
    if (!props.onOpen) return;
    event.preventDefault();
    props.onOpen(path);
  }
  return (
    <Show when={may("full") && files().length}>
      <ul class="panel unsaved-edits" aria-label="Files with unsaved edits">
        <For each={files()}>
          {(file) => (
            <li>
              <a
                class="row"
                href={`/edit?${new URLSearchParams({ ...file })}`}
                on:click={(event) => open(event, file)}
              >
                <span>
                  <span class="truncate">{visibleText(file.path)}</span>
                  <small class="truncate">Not saved · {projectName({ id: file.root, cwd: file.root })}</small>
                </span>
                <Pencil class="muted" />
              </a>
            </li>
          )}
        </For>
      </ul>
    </Show>
  );
}
