import { createSignal } from "solid-js";
import { member } from "../../client/store.ts";
import { openSession } from "./route.ts";

/** How many frames a part that is still loading is given to appear. */
const PATIENCE_FRAMES = 300;

/** The item whose card was given the keyboard. */
export const [heldItem, setHeldItem] = createSignal<string>();
const [lettingGo, setLettingGo] = createSignal(false);
let search: number | undefined;

/** The session whose side panel has the keyboard. */
export const [panelOwner, setPanelOwner] = createSignal<string>();

/** Set if that session has left the list. Its panel stays, or what is being typed would go on into a shell. */
export function strandedPanel(): string | undefined {
  const id = panelOwner();
  return id && !member("sessions", id) ? id : undefined;
}

/** The focused session takes the keyboard each time that this becomes true. */
export function sessionsHaveKeyboard(): boolean {
  return !heldItem() && !lettingGo() && !strandedPanel();
}

/** Gives the keyboard to the session that is about to be in focus, even if that is the one in focus now. */
export function returnKeyboard(sessionId = openSession()?.id): void {
  cancelAnimationFrame(search ?? 0);
  setHeldItem();
  setPanelOwner();
  if (sessionId !== openSession()?.id) return;
  setLettingGo(true);
  queueMicrotask(() => setLettingGo(false));
}

export function focusWhenDrawn(
  find: () => HTMLElement | null | undefined,
  framesLeft = PATIENCE_FRAMES,
): void {
  cancelAnimationFrame(search ?? 0);
  search = requestAnimationFrame(() => {
    const element = find();
    element?.focus();
    if (element !== document.activeElement && framesLeft) focusWhenDrawn(find, framesLeft - 1);
  });
}
