import ChevronRight from "lucide-solid/icons/chevron-right";
import Pencil from "lucide-solid/icons/pencil";
import { type Accessor, createEffect, type JSX, type ParentProps, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { ChangedFile } from "../../../shared/repo/model.ts";
import { Button } from "../../ui/button.tsx";
import { useRepo } from "./context.ts";
import { PathName, StatusLetter } from "./parts.tsx";

/** Each file keeps its identity from one reply to the next, so its row and its diff are not rebuilt. */
export function createFileList<File extends ChangedFile>(latest: Accessor<File[] | undefined>): File[] {
  const [files, setFiles] = createStore<File[]>([]);
  createEffect(() => setFiles(reconcile(structuredClone(latest() ?? []), { key: "path" })));
  return files;
}

interface FileRowProps extends ParentProps {
  file: ChangedFile;
  open: boolean;
  onOpen(open: boolean): void;
  tick: { label: string; checked: boolean; disabled?: boolean; onChecked(checked: boolean): void };
  /** Under the name. */
  note?: JSX.Element;
  actions?: JSX.Element;
}

/** A file's heading, which folds its diff away. */
export function FileRow(props: FileRowProps): JSX.Element {
  const { edit } = useRepo();
  const isEditable = (): boolean =>
    props.file.status !== "deleted" && !props.file.submodule && !props.file.path.endsWith("/");
  let row!: HTMLLIElement;
  // Folding a long diff from its middle would otherwise leave the reader somewhere far below.
  createEffect((wasOpen) => {
    if (wasOpen && !props.open) row.scrollIntoView({ block: "nearest" });
    return props.open;
  });
  return (
    <li ref={row} class="repo-file" classList={{ open: props.open }}>
      <div class="repo-file-head">
        <label class="repo-tick" title={props.tick.label}>
          <input
            type="checkbox"
            aria-label={`${props.tick.label} ${props.file.path}`}
            checked={props.tick.checked}
            disabled={props.tick.disabled}
            onChange={({ currentTarget }) => props.tick.onChecked(currentTarget.checked)}
          />
        </label>
        <button
          type="button"
          class="repo-line"
          aria-expanded={props.open}
          onClick={() => props.onOpen(!props.open)}
        >
          <span>
            <PathName path={props.file.path} />
            {props.note}
          </span>
          <StatusLetter status={props.file.status} />
          <ChevronRight class="repo-chevron" />
        </button>
        <Show when={props.open}>
          <Show when={isEditable()}>
            <Button
              variant="icon"
              aria-label={`Edit ${props.file.path}`}
              title="Edit"
              onClick={() => edit(props.file.path)}
            >
              <Pencil />
            </Button>
          </Show>
          {props.actions}
        </Show>
      </div>
      <Show when={props.open}>{props.children}</Show>
    </li>
  );
}
