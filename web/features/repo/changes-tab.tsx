import Check from "lucide-solid/icons/check";
import FolderClosed from "lucide-solid/icons/folder-closed";
import Undo2 from "lucide-solid/icons/undo-2";
import { createEffect, createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { counted } from "../../../shared/platform/counted.ts";
import { MAX_LISTED_FILES } from "../../../shared/repo/limits.ts";
import type { Changes, WorkingFile } from "../../../shared/repo/model.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Empty } from "../../ui/page.tsx";
import { BranchLine } from "./branch-line.tsx";
import { CommitForm } from "./commit-form.tsx";
import { useRepo } from "./context.ts";
import { createDiscarding } from "./discard.tsx";
import { FileDiff } from "./file-diff.tsx";
import { createFileList, FileRow } from "./file-row.tsx";
import { PathName, Toast } from "./parts.tsx";
import { createTicks } from "./ticks.ts";
import { UnsavedEdits } from "./unsaved-edits.tsx";

const GROUPS = ["Conflicted", "Staged", "Unstaged", "Untracked"] as const;

function groupOf({ status, staged }: WorkingFile): (typeof GROUPS)[number] {
  if (status === "conflicted") return "Conflicted";
  return status === "untracked" ? "Untracked" : staged ? "Staged" : "Unstaged";
}

const isRepository = ({ path }: WorkingFile): boolean => path.endsWith("/");
const canCommit = (file: WorkingFile): boolean => file.status !== "conflicted" && !isRepository(file);

export function ChangesTab(props: { changes: Changes }): JSX.Element {
  const { edit } = useRepo();
  const files = createFileList(() => props.changes.files);
  const ticks = createTicks(props.changes.root, files);
  const discarding = createDiscarding();
  const [opened, setOpened] = createSignal<string[]>([]);
  const [done, setDone] = createSignal<string>();
  /** The version of each file whose diff was last on show. */
  const read = new Map<string, string>();

  function tick(some: WorkingFile[], on: boolean): void {
    if (on) ticks.add(some.map(({ path, version }) => ({ path, version: read.get(path) ?? version })));
    else ticks.remove(some);
  }
  function showMoved(moved: WorkingFile[]): void {
    ticks.add(moved);
    setOpened([...opened(), ...moved.map(({ path }) => path)]);
  }
  function noteOn(file: WorkingFile): JSX.Element {
    if (ticks.isStale(file)) return <small data-tone="waiting">Changed since you saw it</small>;
    return (
      canCommit(file) &&
      file.staged &&
      file.unstaged && <small>Partly staged. A commit takes all of it.</small>
    );
  }

  function Row({ file }: { file: WorkingFile }): JSX.Element {
    const open = createMemo(() => opened().includes(file.path));
    createEffect(() => open() && read.set(file.path, file.version));
    return (
      <FileRow
        file={file}
        open={open()}
        onOpen={(on) =>
          setOpened(on ? [...opened(), file.path] : opened().filter((path) => path !== file.path))
        }
        tick={{
          label: "Commit",
          checked: ticks.has(file),
          disabled: !canCommit(file),
          onChecked: (on) => tick([file], on),
        }}
        note={noteOn(file)}
        actions={
          <Show when={canCommit(file) && !file.submodule}>
            <Button
              variant="icon"
              aria-label={`Discard ${file.path}`}
              title="Discard"
              onClick={() => discarding.ask(file)}
            >
              <Undo2 />
            </Button>
          </Show>
        }
      >
        <Show when={!isRepository(file)} fallback={<p class="repo-fact">A repository of its own.</p>}>
          <FileDiff
            file={file}
            before={file.status === "untracked" ? undefined : (props.changes.head ?? undefined)}
          />
        </Show>
      </FileRow>
    );
  }

  function Group({ name }: { name: string }): JSX.Element {
    const members = createMemo(() => files.filter((file) => groupOf(file) === name));
    const allTicked = (): boolean => members().filter(canCommit).every(ticks.has);
    return (
      <Show when={members().length}>
        <section aria-label={name}>
          <div class="repo-group">
            <h2>
              {name} · {members().length}
            </h2>
            <Show when={members().some(canCommit)}>
              <Button variant="quiet" onClick={() => tick(members().filter(canCommit), !allTicked())}>
                {allTicked() ? "Untick all" : "Tick all"}
              </Button>
            </Show>
          </div>
          <ul>
            <For each={members()}>{(file) => <Row file={file} />}</For>
          </ul>
        </section>
      </Show>
    );
  }

  return (
    <>
      <div class="repo-scroll">
        <BranchLine changes={props.changes} onDone={setDone} />
        <UnsavedEdits root={props.changes.root} onOpen={edit} />
        <Show when={props.changes.folded.length}>
          <Notice tone="waiting" icon={<FolderClosed />}>
            <p>Too many new files to list. Add to .gitignore, or commit in the terminal:</p>
            <For each={props.changes.folded}>
              {(path) => (
                <p>
                  <PathName path={path} />
                </p>
              )}
            </For>
          </Notice>
        </Show>
        <Show
          when={props.changes.files.length || props.changes.folded.length}
          fallback={<Empty icon={<Check />} title="Nothing to commit" />}
        >
          <For each={GROUPS}>{(name) => <Group name={name} />}</For>
        </Show>
        <Show when={files.some(({ path }) => opened().includes(path))}>
          <p class="repo-fact">Pick a line to comment on it.</p>
        </Show>
        <Show when={props.changes.cut}>
          <p class="repo-fact">
            Only {counted(MAX_LISTED_FILES, "file")} are listed, so the largest folders are cut short. See git
            status for the rest.
          </p>
        </Show>
      </div>
      <Show when={done()}>
        <Toast icon={<Check />} onClose={() => setDone()}>
          {done()}
        </Toast>
      </Show>
      <discarding.View />
      <CommitForm ticks={ticks} onMoved={showMoved} onDone={setDone} />
    </>
  );
}
