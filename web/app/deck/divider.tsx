import type { JSX } from "solid-js";

const KEY_STEP = 0.02;

interface DividerProps {
  label: string;
  /** It lies between a left and a right part, and so moves sideways. */
  upright: boolean;
  /** Where it stands, as a part of its parent. */
  at: number;
  style: JSX.CSSProperties;
  onMove(by: number): void;
}

/** An edge that is dragged, or moved with the arrow keys. */
export function Divider(props: DividerProps): JSX.Element {
  function drag({
    currentTarget,
    pointerId,
    clientX,
    clientY,
  }: PointerEvent & { currentTarget: Element }): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = (currentTarget.parentElement as Element).getBoundingClientRect();
    props.onMove((props.upright ? (clientX - left) / width : (clientY - top) / height) - props.at);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const sign = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    props.onMove(sign * KEY_STEP);
  }
  return (
    <hr
      class="divider"
      style={props.style}
      tabindex={0}
      aria-label={props.label}
      aria-orientation={props.upright ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(props.at * 100)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={onKeyDown}
    />
  );
}
