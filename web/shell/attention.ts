import { useNavigate } from "@solidjs/router";
import { createEffect, on } from "solid-js";
import { device } from "../api/device.ts";
import { pendingItems } from "../inbox/pending.ts";
import { fresh, loaded } from "../link/store.ts";
import { onEvent } from "../ui/events.ts";
import { isDesktop } from "../ui/platform.ts";

export function showPendingCount(): void {
  createEffect(() => {
    const count = pendingItems().length;
    document.title = count ? `(${count}) pocketdeck` : "pocketdeck";
    // Until the state is known, the badge that the last push set is the better guess.
    if ((loaded() && fresh()) || device() === null) navigator.setAppBadge?.(count).catch(() => {});
  });
}

function isMidTask(): boolean {
  return Boolean(document.querySelector("dialog[open], textarea:focus, input:not([type]):focus"));
}

/**
 * iOS loses some taps on notifications, so a phone that comes back to something new shows the
 * inbox. It stays put for someone who is typing, or who has already touched it or been led elsewhere.
 */
export function showInboxOnResume(): void {
  if (isDesktop()) return;
  const navigate = useNavigate();
  let left: { path: string; known: string[] } | undefined;
  const forget = (): void => {
    left = undefined;
  };
  onEvent(document, "visibilitychange", () => {
    if (document.hidden) left = { path: location.pathname, known: pendingItems().map(({ id }) => id) };
  });
  onEvent(window, "pointerdown", forget);
  createEffect(
    on(fresh, (isFresh) => {
      if (!isFresh || document.hidden || !left) return;
      const { path, known } = left;
      forget();
      const hasNews = pendingItems().some(({ id }) => !known.includes(id));
      if (hasNews && path === location.pathname && !isMidTask()) navigate("/inbox");
    }),
  );
}
