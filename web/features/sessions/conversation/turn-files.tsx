import { For, Index, type JSX } from "solid-js";
import { counted } from "../../../../shared/platform/counted.ts";
import { visibleText } from "../../../../shared/platform/visible-text.ts";
import { member } from "../../../client/store.ts";
import { AppliedDiff, Fold } from "./parts.tsx";
import type { EditedFile } from "./rows.ts";

/** Empty if a diff was cut, since its lines would then be too few. */
function lineCounts({ diffs }: EditedFile): string {
  if (diffs.some(({ cutLines }) => cutLines)) return "";
  const lines = diffs.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return `+${count("+")} −${count("-")}`;
}

/** The diffs are the turn's own, so they stay right after a commit or a later edit. */
export function TurnFiles(props: {
  sessionId: string;
  files: EditedFile[];
  isPartial: boolean;
}): JSX.Element {
  function nameOf(path: string): string {
    const folder = `${member("sessions", props.sessionId)?.cwd}/`;
    return visibleText(path.startsWith(folder) ? path.slice(folder.length) : path);
  }
  return (
    <div class="turn-files">
      <small>
        Edited {props.isPartial && "at least "}
        {counted(props.files.length, "file")} in this turn
      </small>
      <Index each={props.files}>
        {(file) => (
          <Fold title={nameOf(file().path)} status={<small>{lineCounts(file())}</small>}>
            <For each={file().diffs}>
              {(diff) => <AppliedDiff of={{ ...diff, path: nameOf(diff.path) }} />}
            </For>
          </Fold>
        )}
      </Index>
    </div>
  );
}
