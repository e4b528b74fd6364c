import { onEvent } from "../../ui/events.ts";

/**
 * iOS lays its keyboard over the page. While the focus is in `element`, this sets `--covered` to how
 * much of it lies under the keyboard, for use as bottom padding.
 */
export function keepAboveKeyboard(element: HTMLElement): void {
  const viewport = window.visualViewport;
  if (!viewport) return;
  const update = (): void => {
    element.style.setProperty("--covered", "0px");
    if (!element.contains(document.activeElement) || viewport.scale > 1.01) return;
    // iOS also pushes the page up, which would hide the top of the screen.
    if (viewport.offsetTop && document.documentElement.scrollHeight <= innerHeight) scrollTo(0, 0);
    const covered = element.getBoundingClientRect().bottom - viewport.offsetTop - viewport.height;
    element.style.setProperty("--covered", `${Math.max(0, Math.round(covered))}px`);
  };
  onEvent(viewport, "resize", update);
  onEvent(viewport, "scroll", update);
  onEvent(document, "focusin", update);
}

/** For `mousedown` on a button: the keyboard stays up, as the focus stays where it is. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}
