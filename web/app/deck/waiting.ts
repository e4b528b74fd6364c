import { createEffect } from "solid-js";
import { device } from "../../client/device.ts";
import { isStale } from "../../client/machines.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { live, member } from "../../client/store.ts";
import { onEvent } from "../../ui/events.ts";
import { focusWhenDrawn, heldItem, returnKeyboard, setHeldItem } from "./focus.ts";
import { hint } from "./keys.ts";
import { currentPath, goTo, isTurningPage, openSession, sessionIdIn, sessionPath } from "./route.ts";
import { say } from "./toast.tsx";
import { endRoundOnTyping, isAway } from "./way-back.ts";

function focusableCard(itemId: string): HTMLElement | undefined {
  if (isTurningPage()) return undefined;
  const card = document.querySelector(`[data-item="${CSS.escape(itemId)}"]`)?.closest("article") ?? undefined;
  card?.setAttribute("tabindex", "-1");
  return card;
}

/** Goes round the requests and gates, oldest first, and then the sessions that wait, failed or replied. */
export function goToNextWaiting(): void {
  const items = pendingItems().filter((item) => item.kind !== "reply" && !isStale(item));
  const held = items.findIndex(({ id }) => id === heldItem());
  const inView = items.find(({ sessionId }) => sessionId && sessionId === sessionIdIn(currentPath()));
  const item = held < 0 ? (inView ?? items[0]) : items[(held + 1) % items.length];
  if (!item) {
    const replied = pendingItems().map(({ sessionId }) => sessionId);
    const stuck = live.sessions.filter(
      ({ id, state }) => state === "waiting" || state === "error" || replied.includes(id),
    );
    const next = stuck[(stuck.findIndex(({ id }) => id === openSession()?.id) + 1) % stuck.length];
    returnKeyboard(next?.id);
    if (next) goTo(sessionPath(next.id));
    else say("Nothing needs you.");
    return;
  }
  setHeldItem(item.id);
  const showsEveryCard = ["/board", "/inbox"].includes(currentPath());
  if (!showsEveryCard) goTo(item.sessionId ? sessionPath(item.sessionId) : `/inbox/${item.id}`);
  focusWhenDrawn(() => focusableCard(item.id));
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

/** Not when the item ends some other way: what was being typed for the card would go on into the terminal. */
export function returnKeyboardAfterCards(): void {
  createEffect(() => {
    const outcome = member("inbox", heldItem() ?? null)?.outcome;
    if (!outcome || outcome.deviceId !== device()?.id) return;
    returnKeyboard();
    if (isAway() && hint("goBack")) say(`${hint("goBack")} goes back to where you were.`);
  });
  endRoundOnTyping();
  // On the way up, so that this Escape does not reach the terminal and interrupt the agent.
  onEvent<KeyboardEvent>(window, "keyup", ({ key }) => key === "Escape" && heldItem() && returnKeyboard());
  onEvent(window, "pointerdown", ({ target }) => (target as Element).closest("article") || setHeldItem());
}
