import { useNavigate } from "@solidjs/router";
import { createEffect, createMemo, on } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { device } from "../../client/device.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { fresh, live, loaded } from "../../client/store.ts";
import { headSession, STATES } from "../../features/sessions/describe.ts";
import { onEvent } from "../../ui/events.ts";
import type { Tone } from "../../ui/notice.tsx";
import { isDesktop } from "../../ui/platform.ts";

/** The colours that states have on the dark tile of the app's icon. */
const ICON_COLOURS: Record<Tone, string> = {
  waiting: "#ff9433",
  good: "#3ecf7a",
  bad: "#ff5c5c",
  neutral: "#a3a3ad",
};

function iconFor({ state }: Session): string {
  const colour = ICON_COLOURS[STATES[state].tone];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64"><rect width="64" height="64" rx="14" fill="${colour}"/><path d="m16 19 14 13-14 13m20 0h13" fill="none" stroke="#1d1d21" stroke-width="7" stroke-linecap="round" stroke-linejoin="round"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** The tab's title and icon follow the head session, and the app's badge counts what is pending. */
export function showAttention(): void {
  const icon = document.querySelector("link[rel=icon]") as HTMLLinkElement;
  const plainIcon = icon.href;
  const head = createMemo(() => headSession(live.sessions));
  const count = createMemo(() => pendingItems().length);
  const iconHref = createMemo(() => {
    const session = head();
    return session && fresh() ? iconFor(session) : plainIcon;
  });
  createEffect(() => icon.setAttribute("href", iconHref()));
  createEffect(() => {
    const session = head();
    const subject = session ? `${STATES[session.state].label}: ${session.title} · ` : "";
    document.title = `${count() ? `(${count()}) ` : ""}${subject}pocketdeck`;
  });
  createEffect(() => {
    const pending = count();
    // Until the state is known, the badge that the last push set is the better guess.
    if ((loaded() && fresh()) || device() === null) navigator.setAppBadge?.(pending).catch(() => {});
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
