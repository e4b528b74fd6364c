import type { JSX } from "solid-js";
import { visibleRuns } from "../../shared/platform/visible-text.ts";

/** An agent's text, with each character that would not show spelled out. */
export function Visible(props: { text: string }): JSX.Element {
  return (
    <>
      {visibleRuns(props.text).map(({ text, hidden }) =>
        hidden ? (
          <mark class="hidden-character" title="A character that would not show">
            {text}
          </mark>
        ) : (
          text
        ),
      )}
    </>
  );
}

/** All of a command or a value, in the order of its characters. It wraps, and never clips or scrolls. */
export function Code(props: { text: string }): JSX.Element {
  return (
    <pre class="code">
      <Visible text={props.text} />
    </pre>
  );
}
