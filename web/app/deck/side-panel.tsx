import { type JSX, lazy, Show, Suspense } from "solid-js";
import { may } from "../../client/device.ts";
import { onEvent } from "../../ui/events.ts";
import { arrange, focusedId, layout } from "./arrangement.ts";
import { Divider } from "./divider.tsx";
import { setPanelOwner, strandedPanel } from "./focus.ts";
import { percent } from "./splits.tsx";

const RepoPanel = lazy(async () => ({ default: (await import("../../features/repo/panel.tsx")).RepoPanel }));

const [MIN_SHARE, MAX_SHARE] = [0.25, 0.75];

/** The focused session's repository. */
export function SidePanel(props: { visible: boolean }): JSX.Element {
  const share = (): number => layout().panel.share;
  const resize = (by: number): void =>
    arrange(({ panel }) => {
      panel.share = Math.min(MAX_SHARE, Math.max(MIN_SHARE, panel.share - by));
    });
  const shownId = (): string | null => strandedPanel() ?? focusedId();
  function noteOwner({ target }: Event): void {
    const isInside = target instanceof Element && target.closest(".side-panel");
    setPanelOwner((isInside && shownId()) || undefined);
  }
  for (const type of ["focusin", "pointerdown"]) onEvent(document, type, noteOwner);
  return (
    <Show when={may("full") && layout().panel.open}>
      <Divider
        upright
        label="Width of the side panel"
        at={1 - share()}
        style={{ left: percent(1 - share()) }}
        onMove={resize}
      />
      <section class="side-panel" aria-label="Side panel" style={{ width: percent(share()) }}>
        <Show
          keyed
          when={props.visible && shownId()}
          fallback={<p class="empty">Open a session to see its changes.</p>}
        >
          {(sessionId) => (
            <Suspense>
              <RepoPanel
                sessionId={sessionId}
                tab={layout().panel.tab}
                onTab={(tab) => arrange(({ panel }) => Object.assign(panel, { tab }))}
              />
            </Suspense>
          )}
        </Show>
      </section>
    </Show>
  );
}
