import "./watched-screen.css";
import { Index, type JSX, Show } from "solid-js";
import { PanZoom } from "./pan-zoom.tsx";
import { watchPictures } from "./pictures.ts";
import { coloured } from "./row.tsx";
import { StaleMark } from "./stale-mark.tsx";
import { describeStaleness } from "./status.tsx";

export function Rows(props: { lines: string[]; columns?: number }): JSX.Element {
  return (
    <div class="terminal-text" style={{ width: props.columns ? `${props.columns}ch` : undefined }}>
      <Index each={props.lines}>{(line) => <div>{coloured(line())}</div>}</Index>
    </div>
  );
}

/** A pane to look at and not touch. It fills its parent. */
export function WatchedScreen(props: { sessionId: string; visible?: boolean }): JSX.Element {
  const pictures = watchPictures(() => (props.visible === false ? [] : [props.sessionId]));
  return (
    <div class="watched-screen on-black">
      <PanZoom label="Current screen">
        <Show when={pictures.of(props.sessionId)}>{(picture) => <Rows {...picture()} />}</Show>
      </PanZoom>
      <StaleMark sessionId={props.sessionId} />
      <div role="status">
        <Show when={pictures.staleSince()}>
          {(since) => (
            <p class="loading" data-tone="waiting">
              {describeStaleness(since())}
            </p>
          )}
        </Show>
      </div>
    </div>
  );
}
