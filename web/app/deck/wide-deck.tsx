import "./wide-deck.css";
import { useLocation, useNavigate } from "@solidjs/router";
import { createEffect, createMemo, type JSX, on, Show } from "solid-js";
import { fresh, loaded, member } from "../../client/store.ts";
import { focusedId, reveal, saveLayouts } from "./arrangement.ts";
import { sessionIdIn, sessionPath } from "./route.ts";
import { SidePanel } from "./side-panel.tsx";
import { Sidebar } from "./sidebar.tsx";
import { Splits } from "./splits.tsx";
import { TabStrip } from "./tab-strip.tsx";
import { say } from "./toast.tsx";

/** The address names the focused session. When the two differ, the one that has just changed wins. */
function followAddress(isShown: () => boolean): void {
  const [location, navigate] = [useLocation(), useNavigate()];
  const asked = createMemo(() => (isShown() && loaded() ? sessionIdIn(location.pathname) : undefined));
  const listed = createMemo(() => member("sessions", asked() ?? null)?.id);
  createEffect(
    on([asked, listed, focusedId], ([id, known, focused], before) => {
      const [idBefore, knownBefore] = before ?? [];
      if (id === undefined) return;
      if (known && known !== knownBefore) reveal(known);
      // The address stays, in case the link has yet to tell of the session.
      else if (id && !known && id !== idBefore) say("That session is not listed.");
      else if (id !== focused) navigate(sessionPath(focused), { replace: true });
    }),
  );
}

/** Sidebar, tabs, splits and side panel. On other pages it is only hidden, and its terminals stay connected. */
export default function WideDeck(): JSX.Element {
  const location = useLocation();
  const isShown = createMemo(() => /^\/sessions(\/[^/]+)?\/?$/.test(location.pathname));
  const wasShown = createMemo((was) => was || isShown());
  followAddress(isShown);
  createEffect(on(fresh, (isFresh) => isFresh && saveLayouts()));
  return (
    <Show when={wasShown()}>
      <div class="wide-deck" classList={{ concealed: !isShown() }}>
        <h1>Sessions</h1>
        <Sidebar />
        <div class="stage">
          <TabStrip />
          <Show when={loaded()}>
            <div class="stage-body">
              <Splits visible={isShown()} />
              <SidePanel visible={isShown()} />
            </div>
          </Show>
        </div>
      </div>
    </Show>
  );
}
