import type { JSX } from "solid-js";
import { oneLine } from "../../shared/platform/visible-text.ts";
import { createAction } from "./action.ts";
import { Button } from "./button.tsx";
import { ErrorNotice } from "./notice.tsx";

/** Says what one tap has just deleted, and offers it back. */
export function Deleted(props: { name: string; onUndo(): Promise<unknown> }): JSX.Element {
  const undo = createAction(() => props.onUndo());
  return (
    <>
      <div class="panel row" role="status">
        <span class="truncate">Deleted “{oneLine(props.name, 80)}”</span>
        <Button held={undo.busy()} onClick={() => undo.run()}>
          Undo
        </Button>
      </div>
      <ErrorNotice message={undo.error()} />
    </>
  );
}
