import { createMemo, type JSX } from "solid-js";
import { hunksBetween } from "../../../shared/platform/hunks.ts";
import { withPlainEndings } from "../../../shared/repo/line-endings.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Diff } from "../../ui/diff.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import type { FileBuffer } from "./buffer.ts";
import { Scrolling } from "./scrolling.tsx";

interface ConflictProps {
  path: string;
  buffer: FileBuffer;
  onReload(): void;
}

export function ConflictDialog(props: ConflictProps): JSX.Element {
  const overwrite = createAction(() => props.buffer.save({ overwrite: true }));
  const hunks = createMemo(() =>
    hunksBetween(withPlainEndings(props.buffer.onDisk()?.content ?? ""), props.buffer.text()),
  );
  return (
    <Dialog
      title={props.buffer.onDisk() ? "The file changed on disk" : "The file was deleted"}
      onClose={props.buffer.dismissConflict}
    >
      <div class="stack repo-conflict">
        <p>
          Overwriting would change what is on disk like this. Reloading drops your edits. Either can be
          undone.
        </p>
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
