import "./scrolling.css";
import type { JSX, ParentProps } from "solid-js";

export function Scrolling(props: ParentProps<{ label: string }>): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari gives the keyboard no other way to scroll it
    <section class="repo-output" aria-label={props.label} tabindex={0}>
      {props.children}
    </section>
  );
}
