import { createSignal } from "solid-js";
import { pendingItems } from "../inbox/pending.ts";
import { live } from "../link/store.ts";
import { hint } from "./keys.ts";
import { currentPath, goTo, openSession, sessionPath } from "./route.ts";
import { say } from "./toast.tsx";

/** How many frames a page that is still loading is given to draw its card. */
const PATIENCE_FRAMES = 180;

/** The item whose card was given the keyboard. A terminal leaves the focus alone meanwhile. */
const [heldItem, setHeldItem] = createSignal<string>();

export { heldItem };

export function releaseKeyboard(): void {
  setHeldItem();
}

function focusCard(itemId: string, framesLeft = PATIENCE_FRAMES): void {
  if (heldItem() !== itemId) return;
  const card = document.querySelector(`[data-item="${CSS.escape(itemId)}"]`)?.closest("article");
  if (card) {
    card.tabIndex = -1;
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }
  // Not while the page is still changing: the card that was found may be about to go.
  if (card && card === document.activeElement) return;
  if (framesLeft) requestAnimationFrame(() => focusCard(itemId, framesLeft - 1));
  else releaseKeyboard();
}

/** Goes round the pending items, oldest first, and then to sessions that wait with no card. */
export function goToNextWaiting(): void {
  const items = pendingItems();
  const held = items.findIndex(({ id }) => id === heldItem());
  const inView = items.find(({ sessionId }) => sessionId === openSession()?.id);
  const item = held < 0 ? (inView ?? items[0]) : items[(held + 1) % items.length];
  if (!item) {
    const stuck = live.sessions.filter(({ state }) => state === "waiting" || state === "error");
    const next = stuck[(stuck.findIndex(({ id }) => id === openSession()?.id) + 1) % stuck.length];
    if (next) goTo(sessionPath(next.id));
    else say("Nothing needs you.");
    return;
  }
  setHeldItem(item.id);
  const showsEveryCard = ["/board", "/inbox"].includes(currentPath());
  if (!showsEveryCard) goTo(item.sessionId ? sessionPath(item.sessionId) : `/inbox/${item.id}`);
  requestAnimationFrame(() => focusCard(item.id));
}

/**
 * Only on a card that the person has moved the focus to. A card never takes the focus by itself,
 * and its buttons ignore a press until it has stood still for a moment.
 */
export function answerFocusedCard(answer: "allow" | "deny"): void {
  const card = document.activeElement?.closest("article:has([data-item])");
  const button = card?.querySelector<HTMLElement>(`[data-answer="${answer}"]`);
  if (!card)
    say(
      `No card has the keyboard. Go to one first${hint("nextWaiting") ? ` with ${hint("nextWaiting")}` : ""}.`,
    );
  else if (!button) say("Pick this card's answer with Tab and Enter.");
  else button.click();
}
