import { createMemo, type JSX, Show } from "solid-js";
import { hunksBetween } from "../../shared/hunks.ts";
import { withPlainEndings } from "../../shared/repo/line-endings.ts";
import type { FileText } from "../../shared/repo/model.ts";
import { createAction } from "../api/requests.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Diff } from "../ui/diff.tsx";
import { ErrorNotice } from "../ui/notice.tsx";
import type { FileBuffer } from "./buffer.ts";
import { PathName } from "./parts.tsx";
import { Scrolling } from "./scrolling.tsx";

interface ConflictProps {
  path: string;
  buffer: FileBuffer;
  current: FileText | null;
  onReload(): void;
}

export function ConflictDialog(props: ConflictProps): JSX.Element {
  const overwrite = createAction(() => props.buffer.save({ overwrite: true }));
  const hunks = createMemo(() =>
    hunksBetween(withPlainEndings(props.current?.content ?? ""), props.buffer.text()),
  );
  return (
    <Dialog
      title={props.current ? "The file changed on disk" : "The file was deleted"}
      onClose={props.buffer.dismissConflict}
    >
      <div class="stack repo-conflict">
        <p>Overwriting would change what is on disk like this. Reloading drops your edits.</p>
        <Scrolling label="Difference">
          <Diff path={props.path} hunks={hunks()} />
        </Scrolling>
        <ErrorNotice message={overwrite.error()} />
        <div class="repo-actions">
          <Button onClick={props.onReload}>Reload</Button>
          <Button variant="danger" held={overwrite.busy()} onClick={() => overwrite.run()}>
            Overwrite
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

/** Set while a person who has unsaved work is trying to go somewhere else. */
export function LeaveDialog(props: {
  path: string;
  buffer: FileBuffer;
  leave?: () => void;
  onReload(): void;
  onClose(): void;
}): JSX.Element {
  function finish(leaving: boolean): void {
    const { leave } = props;
    props.onClose();
    if (leaving) leave?.();
  }
  const save = createAction(async () => finish(await props.buffer.save()));
  function discard(): void {
    props.onReload();
    finish(true);
  }
  return (
    <Show when={props.leave}>
      <Dialog title="Save your edits?" onClose={props.onClose}>
        <div class="stack">
          <p>
            <PathName path={props.path} /> has unsaved edits.
          </p>
          <ErrorNotice message={save.error()} />
          <div class="repo-actions">
            <Button onClick={discard}>Discard edits</Button>
            <Button variant="primary" held={save.busy()} onClick={() => save.run()}>
              Save
            </Button>
          </div>
        </div>
      </Dialog>
    </Show>
  );
}
