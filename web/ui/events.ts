import { onCleanup } from "solid-js";

/** Listens until the owner is disposed. It captures, so nothing further in can hide an event from it. */
export function onEvent<E extends Event>(
  target: EventTarget,
  type: string,
  handle: (event: E) => void,
): void {
  const listener = handle as EventListener;
  target.addEventListener(type, listener, { capture: true, passive: true });
  onCleanup(() => target.removeEventListener(type, listener, { capture: true }));
}

/** The page is in front again, maybe after a night of being frozen. */
export function onResume(handle: () => void): void {
  onEvent(document, "visibilitychange", () => document.hidden || handle());
  onEvent<PageTransitionEvent>(window, "pageshow", ({ persisted }) => persisted && handle());
}

/** Safari ends a composition before the key that ended it arrives, and marks that key only with 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function sleep(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}
