import "./undo.css";
import CircleCheck from "lucide-solid/icons/circle-check";
import Undo2 from "lucide-solid/icons/undo-2";
import { createSignal, For, type JSX, Show } from "solid-js";
import { machineOf } from "../../../../shared/machines/ids.ts";
import { visibleText } from "../../../../shared/platform/visible-text.ts";
import type { UndoEntry } from "../../../../shared/repo/undo/contract.ts";
import { api } from "../../../client/client.ts";
import type { ApiError } from "../../../client/http.ts";
import { createQueryOfAll } from "../../../client/query.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { FormDialog } from "../../../ui/dialog.tsx";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { ErrorNotice, Notice } from "../../../ui/notice.tsx";
import { Empty, Page } from "../../../ui/page.tsx";
import { AwayMachines } from "../../machines/tag.tsx";
import { projectName } from "../../sessions/describe.ts";

export default function UndoPage(): JSX.Element {
  const list = createQueryOfAll((machine) => api("GET /api/undo", { machine }));
  const entries = (): UndoEntry[] =>
    list
      .replies()
      .flatMap(({ value }) => value.entries)
      .sort((a, b) => b.at - a.at);
  const [done, setDone] = createSignal<UndoEntry>();
  /** An entry whose files have changed since. */
  const [doubted, setDoubted] = createSignal<UndoEntry>();

  async function undo(entry: UndoEntry, overwrite: boolean): Promise<void> {
    setDone();
    await api("POST /api/undo/:id", { params: { id: entry.id }, body: { overwrite } }).finally(
      list.of(machineOf(entry.id))?.reload,
    );
    setDone(entry);
  }
  const attempt = createAction((entry: UndoEntry) =>
    undo(entry, false).catch((failure: ApiError) => {
      if (failure.code !== "changes_moved") throw failure;
      setDoubted(entry);
    }),
  );
  return (
    <Page title="Undo" back={{ href: "/settings", label: "Settings" }}>
      <p class="muted">
        A project's files that pocketdeck deletes or overwrites are kept here for seven days.
      </p>
      <ErrorNotice message={attempt.error() ?? list.error()} />
      <div role="status" hidden={!done()}>
        <Notice tone="good" icon={<CircleCheck />}>
          Undone: {visibleText(done()?.title ?? "")}
        </Notice>
      </div>
      <Show
        when={entries().length}
        fallback={list.replies().length > 0 && <Empty icon={<Undo2 />} title="Nothing to undo" />}
      >
        <ul class="panel">
          <For each={entries()}>
            {(entry) => (
              <li class="row undo-entry">
                <div>
                  {visibleText(entry.title)}
                  <small title={visibleText(entry.root)}>
                    {projectName({ id: entry.id, cwd: entry.root })} · <Elapsed since={entry.at} /> ago
                  </small>
                </div>
                <Button
                  aria-label={`Undo: ${entry.title}`}
                  held={attempt.busy()}
                  onClick={() => attempt.run(entry)}
                >
                  Undo
                </Button>
              </li>
            )}
          </For>
        </ul>
      </Show>
      <AwayMachines>so its own list may be missing</AwayMachines>
      <Show keyed when={doubted()}>
        {(entry) => (
          <FormDialog
            title="Replace the newer version?"
            action="Replace"
            danger
            onSubmit={() => undo(entry, true)}
            onClose={() => setDoubted()}
          >
            <p>It has changed since. The newer version will be kept here, so this too can be undone.</p>
          </FormDialog>
        )}
      </Show>
    </Page>
  );
}
