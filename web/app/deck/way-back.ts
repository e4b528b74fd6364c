import { onEvent } from "../../ui/events.ts";
import { focusWhenDrawn, returnKeyboard } from "./focus.ts";
import { currentPath, goTo, sessionIdIn } from "./route.ts";
import { say } from "./toast.tsx";

/** Where the person was before a round of waiting items. */
let origin: { path: string; field: Element | null } | undefined;
/** Where the round has led, until the person settles down to work there or anywhere else. */
let roundAt: string | undefined;

/** Runs a jump to a waiting item. The first of a round is the one that `goBack` undoes. */
export function jumpToWaiting(jump: () => void): void {
  if (roundAt !== currentPath()) origin = { path: currentPath(), field: document.activeElement };
  jump();
  roundAt = currentPath();
}

export function isAway(): boolean {
  return roundAt !== undefined && origin?.path !== currentPath();
}

export function goBack(): void {
  const place = origin;
  roundAt = undefined;
  if (!place) {
    say("There is nowhere to go back to.");
    return;
  }
  returnKeyboard(sessionIdIn(place.path) ?? undefined);
  goTo(place.path);
  const { field } = place;
  if (field instanceof HTMLElement && field !== document.body)
    focusWhenDrawn(() => (field.isConnected ? field : document.getElementById(field.id)));
}

export function endRoundOnTyping(): void {
  onEvent<KeyboardEvent>(window, "keydown", ({ key, altKey, metaKey, target }) => {
    const types = key.length === 1 && !altKey && !metaKey;
    if (types && !(target as Element).closest("article")) roundAt = undefined;
  });
}
