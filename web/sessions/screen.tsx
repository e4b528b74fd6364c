import Anser from "anser";
import { createMemo, type JSX, Show } from "solid-js";
import { api } from "../api/client.ts";
import { createQuery } from "../api/requests.ts";
import { ErrorNotice } from "../ui/notice.tsx";

const POLL_MS = 1000;

function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): JSX.CSSProperties {
  return {
    color: fg ? `rgb(${fg})` : undefined,
    background: bg ? `rgb(${bg})` : undefined,
    opacity: decorations.includes("dim") ? 0.65 : undefined,
    "font-weight": decorations.includes("bold") ? 700 : undefined,
    "font-style": decorations.includes("italic") ? "italic" : undefined,
    "text-decoration": decorations.includes("underline") ? "underline" : undefined,
  };
}

/** A picture of the pane, at its own width. Looking never resizes it. */
export function CurrentScreen(props: { sessionId: string }): JSX.Element {
  const screen = createQuery(
    () => api("GET /api/sessions/:id/screen", { params: { id: props.sessionId } }),
    POLL_MS,
  );
  // An unchanged screen is not drawn again, so a selection in it holds.
  const text = createMemo(() => screen.value()?.text.trimEnd());
  return (
    <>
      <Show when={screen.value()}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways, also by keyboard */}
        <section class="screen" aria-label="Current screen" tabindex={0}>
          <pre style={{ "--columns": screen.value()?.columns }}>
            {Anser.ansiToJson(text() ?? "", { remove_empty: true }).map((run) => (
              <span style={styleOf(run)}>{run.content}</span>
            ))}
          </pre>
        </section>
      </Show>
      <ErrorNotice message={screen.error()} />
    </>
  );
}
