import "./host.css";
import { type JSX, lazy, Show, Suspense } from "solid-js";
import { isWide } from "../../ui/width.tsx";
import { alertOnNewItems } from "./alerts.ts";
import { Overlay } from "./overlay.tsx";
import { lendRouter } from "./route.ts";
import { claimShortcuts } from "./shortcuts.ts";
import { Toast } from "./toast.tsx";
import { returnKeyboardAfterCards } from "./waiting.ts";

const WideDeck = lazy(() => import("./wide-deck.tsx"));

/** What outlives a change of page: the keys, dialogs, alerts, and the wide layout with its terminals. */
export default function DeckHost(): JSX.Element {
  lendRouter();
  claimShortcuts();
  alertOnNewItems();
  returnKeyboardAfterCards();
  return (
    <>
      <Show when={isWide()}>
        <Suspense>
          <WideDeck />
        </Suspense>
      </Show>
      <Overlay />
      <Toast />
    </>
  );
}
