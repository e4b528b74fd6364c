// Stands between a person and leaving unsaved work. A page has at most one editor.
import { onCleanup } from "solid-js";

interface Keeper {
  isDirty(): boolean;
  /** Asks the person, and calls `go` if they choose to leave. */
  ask(go: () => void): void;
}

let keeper: Keeper | undefined;

/** Holds until its owner is disposed. */
export function guardUnsaved(next: Keeper): void {
  keeper = next;
  onCleanup(() => {
    if (keeper === next) keeper = undefined;
  });
}

export function leaveEditor(go: () => void): void {
  if (keeper?.isDirty()) keeper.ask(go);
  else go();
}
