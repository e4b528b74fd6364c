import ChevronRight from "lucide-solid/icons/chevron-right";
import { createEffect, createMemo, createSignal, For, type JSX, on, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { counted } from "../../../shared/platform/counted.ts";
import { MAX_FOLDER_ENTRIES } from "../../../shared/repo/limits.ts";
import type { FileStatus, FolderEntry, WorkingFile } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { useRepo } from "./context.ts";
import { PathName, STATUS_LOOKS, StatusLetter } from "./parts.tsx";

interface Branching {
  /** Of each changed file, and of each folder above one. */
  statuses(): Map<string, FileStatus>;
  /** Changes when files may have come or gone. */
  listing(): string;
  onOpen(path: string): void;
}

function statusesOf(files: WorkingFile[]): Map<string, FileStatus> {
  const statuses = new Map<string, FileStatus>();
  for (const { status, ...file } of files) {
    // On macOS, git composes Korean and accented names, and a folder's listing may not.
    const path = file.path.normalize();
    for (const { index } of path.matchAll(/\//g)) statuses.set(path.slice(0, index), "modified");
    statuses.set(path, status);
  }
  return statuses;
}

function Entry(props: { entry: FolderEntry; path: string; tree: Branching }): JSX.Element {
  const {
    root,
    openFile: [openFile],
  } = useRepo();
  const openPath = (): string | undefined => (openFile()?.root === root() ? openFile()?.path : undefined);
  const [open, setOpen] = createSignal(Boolean(openPath()?.startsWith(`${props.path}/`)));
  const status = (): FileStatus | undefined => props.tree.statuses().get(props.path.normalize());
  const tone = (): string | undefined => {
    const changed = status();
    return changed ? STATUS_LOOKS[changed].tone : props.entry.ignored ? "neutral" : undefined;
  };
  return (
    <li>
      <button
        type="button"
        class="repo-line"
        style={{ "--depth": props.path.split("/").length - 1 }}
        aria-expanded={props.entry.folder ? open() : undefined}
        aria-current={openPath() === props.path}
        onClick={() => (props.entry.folder ? setOpen(!open()) : props.tree.onOpen(props.path))}
      >
        <ChevronRight class="repo-chevron" />
        <span data-tone={tone()}>
          <PathName path={props.entry.name} />
        </span>
        <Show when={status()} fallback={props.entry.ignored && <small>ignored</small>}>
          {(changed) => <StatusLetter status={changed()} />}
        </Show>
      </button>
      <Show when={open()}>
        <Folder prefix={`${props.path}/`} tree={props.tree} />
      </Show>
    </li>
  );
}

function Folder(props: { prefix: string; tree: Branching }): JSX.Element {
  const { params } = useRepo();
  const folder = createQuery(() =>
    api("GET /api/sessions/:id/folder", { params, query: { path: props.prefix || "." } }),
  );
  const [entries, setEntries] = createStore<FolderEntry[]>([]);
  createEffect(() => setEntries(reconcile(folder.value()?.entries ?? [], { key: "name" })));
  createEffect(on(props.tree.listing, folder.reload, { defer: true }));
  return (
    <>
      <ErrorNotice message={folder.error()} />
      <ul>
        <For each={entries}>
          {(entry) => <Entry entry={entry} path={props.prefix + entry.name} tree={props.tree} />}
        </For>
      </ul>
      <Show when={folder.value()?.cut}>
        <p class="repo-fact">Only {counted(MAX_FOLDER_ENTRIES, "name")} are listed. Find the rest by name.</p>
      </Show>
    </>
  );
}

/** Each folder is read when it is opened. */
export function Tree(props: { onOpen(path: string): void }): JSX.Element {
  const { changes } = useRepo();
  const statuses = createMemo(() => statusesOf(changes.value()?.files ?? []));
  const listing = createMemo(() => `${changes.value()?.head} ${[...statuses().keys()]}`);
  return (
    <nav class="repo-tree" aria-label="Files">
      <Folder prefix="" tree={{ statuses, listing, onOpen: props.onOpen }} />
    </nav>
  );
}
