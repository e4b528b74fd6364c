import "./pan-zoom.css";
import { type JSX, onCleanup, onMount, type ParentProps } from "solid-js";
import { readGestures } from "./gestures.ts";
import type { Point } from "./mouse.ts";

const MAX_FITTED_SCALE = 1.6;
const MAX_SCALE = 3;
const KEY_STEP_PIXELS = 80;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

interface PanZoomProps extends ParentProps {
  label: string;
  /** A drag past the top or bottom edge, in pixels of scrolling down. */
  onOverscroll?(pixels: number, at: Point): void;
  onTap?(): void;
  onHold?(): void;
}

/** Shows content of any size whole, and lets it be pinched and panned. The content is never reflowed. */
export function PanZoom(props: PanZoomProps): JSX.Element {
  let box!: HTMLElement;
  let content!: HTMLDivElement;
  /** Undefined while the content is fitted. */
  let chosenScale: number | undefined;
  let [x, y, height, contentWidth] = [0, 0, 0, 0];

  const fitted = (): number =>
    Math.min(
      MAX_FITTED_SCALE,
      box.clientWidth / content.offsetWidth,
      box.clientHeight / content.offsetHeight,
    );
  const scale = (): number => Math.max(chosenScale ?? 0, fitted());

  function place(left: number, top: number): void {
    const now = scale();
    x = Math.min(0, Math.max(box.clientWidth - content.offsetWidth * now, left));
    y = Math.min(0, Math.max(box.clientHeight - content.offsetHeight * now, top));
    content.style.transform = `translate(${x}px, ${y}px) scale(${now})`;
  }

  function pinch(factor: number, at?: Point): void {
    const { left, top, bottom } = box.getBoundingClientRect();
    const [fixedX, fixedY] = [(at?.clientX ?? left) - left, (at?.clientY ?? bottom) - top];
    const before = scale();
    chosenScale = before * factor > fitted() ? Math.min(MAX_SCALE, before * factor) : undefined;
    const grown = scale() / before;
    place(fixedX - (fixedX - x) * grown, fixedY - (fixedY - y) * grown);
  }

  function drag(dx: number, dy: number, at: Point): void {
    const wanted = y + dy;
    place(x + dx, wanted);
    if (Math.abs(dy) > Math.abs(dx) && wanted !== y) props.onOverscroll?.(y - wanted, at);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== box || event.ctrlKey || event.metaKey) return;
    const [right, down] = ARROWS[event.key] ?? [];
    if (right !== undefined && down !== undefined)
      place(x + right * KEY_STEP_PIXELS, y + down * KEY_STEP_PIXELS);
    else if (["+", "=", "-"].includes(event.key)) pinch(event.key === "-" ? 0.8 : 1.25);
    else return;
    event.preventDefault();
  }

  onMount(() => {
    readGestures(box, {
      drag,
      pinch,
      doubleTap: (at) => pinch(chosenScale ? 0 : Math.max(1.5, 1 / fitted()), at),
      tap: () => props.onTap?.(),
      hold: () => props.onHold?.(),
    });
    const observer = new ResizeObserver(() => {
      if (!box.clientHeight || !content.offsetHeight) return;
      if (content.offsetWidth !== contentWidth) chosenScale = undefined;
      // The bottom edge stays in view when a keyboard takes its room.
      place(x, y + box.clientHeight - height);
      [height, contentWidth] = [box.clientHeight, content.offsetWidth];
    });
    observer.observe(box);
    observer.observe(content);
    onCleanup(() => observer.disconnect());
  });

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrows pan it, and + and - zoom it
    <section ref={box} class="pan-zoom" aria-label={props.label} tabindex={0} on:keydown={onKeyDown}>
      <div ref={content}>{props.children}</div>
    </section>
  );
}
