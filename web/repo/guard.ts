import { onCleanup } from "solid-js";

type Check = (go: () => void) => void;

/** Stands between a person and leaving the editor, which may want to ask first. */
export interface Guard {
  /** Holds until its owner is disposed. */
  set(check: Check): void;
  pass: Check;
}

export function createGuard(): Guard {
  let current: Check | undefined;
  return {
    set(check) {
      current = check;
      onCleanup(() => {
        if (current === check) current = undefined;
      });
    },
    pass: (go) => (current ? current(go) : go()),
  };
}
