import "./host.css";
import { createEffect, type JSX, lazy, Show, Suspense } from "solid-js";
import { pendingItems } from "../inbox/pending.ts";
import { isWide } from "../shell/width.ts";
import { onEvent } from "../ui/events.ts";
import { alertOnNewItems } from "./alerts.ts";
import { Overlay } from "./overlay.tsx";
import { lendRouter } from "./route.ts";
import { claimShortcuts } from "./shortcuts.ts";
import { Toast } from "./toast.tsx";
import { heldItem, releaseKeyboard } from "./waiting.ts";

const Desk = lazy(() => import("./desk.tsx"));

/** What outlives a change of page: the keys, dialogs, alerts, and the desk with its terminals. */
export default function DeckHost(): JSX.Element {
  lendRouter();
  claimShortcuts();
  alertOnNewItems();
  createEffect(() => heldItem() && !pendingItems().some(({ id }) => id === heldItem()) && releaseKeyboard());
  onEvent<KeyboardEvent>(window, "keydown", ({ key }) => key === "Escape" && releaseKeyboard());
  onEvent(window, "pointerdown", ({ target }) => (target as Element).closest("article") || releaseKeyboard());
  return (
    <>
      <Show when={isWide()}>
        <Suspense>
          <Desk />
        </Suspense>
      </Show>
      <Overlay />
      <Toast />
    </>
  );
}
