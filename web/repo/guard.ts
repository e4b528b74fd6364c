import { type Accessor, createMemo, onCleanup, untrack } from "solid-js";

interface Keeper {
  isDirty(): boolean;
  /** Asks the person, and calls `go` if they choose to leave. */
  ask(go: () => void): void;
}

/** Stands between a person and leaving an editor that has unsaved work. */
export interface Guard {
  /** Holds until its owner is disposed. */
  set(keeper: Keeper): void;
  pass(go: () => void): void;
  /** Follows a value that others set, such as the tab. A change that must be asked about is set back meanwhile. */
  follow<T>(wanted: Accessor<T>, set: (value: T) => void): Accessor<T>;
}

export function createGuard(): Guard {
  let keeper: Keeper | undefined;
  const pass = (go: () => void): void => (keeper?.isDirty() ? keeper.ask(go) : go());
  return {
    pass,
    set(next) {
      keeper = next;
      onCleanup(() => {
        if (keeper === next) keeper = undefined;
      });
    },
    follow<T>(wanted: Accessor<T>, set: (value: T) => void) {
      return createMemo((shown: T): T => {
        const next = wanted();
        if (next === shown || !untrack(() => keeper?.isDirty())) return next;
        queueMicrotask(() => {
          set(shown);
          pass(() => set(next));
        });
        return shown;
      }, untrack(wanted));
    },
  };
}
