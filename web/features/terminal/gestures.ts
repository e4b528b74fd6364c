import { onCleanup } from "solid-js";
import type { Point } from "./mouse.ts";

const SLOP_PIXELS = 8;
const HOLD_MS = 500;
const DOUBLE_TAP_MS = 300;

/** As on iOS: the share of its speed that a flick keeps each millisecond. */
const FRICTION = 0.997;
const SLOWEST_PIXELS_PER_MS = 0.05;

/** A finger that has rested this long lifts with no speed. */
const REST_MS = 100;

export interface Gestures {
  drag(dx: number, dy: number, at: Point): void;
  pinch(factor: number, at: Point): void;
  doubleTap(at: Point): void;
  tap?(): void;
  hold?(): void;
}

const distance = (a: Point, b: Point): number => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** Reads drags with momentum, pinches, taps and holds from an element with `touch-action: none`. */
export function readGestures(element: HTMLElement, on: Gestures): void {
  const fingers = new Map<number, PointerEvent>();
  let tapStart: Point | undefined;
  let tappedAt = Number.NEGATIVE_INFINITY;
  let speed = { x: 0, y: 0 };
  let holdTimer: number | undefined;
  let frame = 0;

  function halt(): void {
    clearTimeout(holdTimer);
    cancelAnimationFrame(frame);
  }

  function coast(at: Point, since: number): void {
    if (Math.hypot(speed.x, speed.y) < SLOWEST_PIXELS_PER_MS) return;
    frame = requestAnimationFrame(() => {
      const now = performance.now();
      const kept = FRICTION ** (now - since);
      const reach = (1 - kept) / (1 - FRICTION);
      on.drag(speed.x * reach, speed.y * reach, at);
      speed = { x: speed.x * kept, y: speed.y * kept };
      coast(at, now);
    });
  }

  element.addEventListener("pointerdown", (event) => {
    halt();
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    speed = { x: 0, y: 0 };
    tapStart = fingers.size === 1 ? event : undefined;
    if (!tapStart) return;
    holdTimer = setTimeout(() => {
      tapStart = undefined;
      on.hold?.();
    }, HOLD_MS);
  });

  element.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!last || (tapStart && distance(tapStart, event) < SLOP_PIXELS)) return;
    halt();
    tapStart = undefined;
    fingers.set(event.pointerId, event);
    const other = [...fingers.values()].find((finger) => finger !== event);
    if (other) return on.pinch(distance(event, other) / (distance(last, other) || 1), other);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const elapsed = Math.max(1, event.timeStamp - last.timeStamp);
    speed = { x: (speed.x + dx / elapsed) / 2, y: (speed.y + dy / elapsed) / 2 };
    on.drag(dx, dy, event);
  });

  element.addEventListener("pointerup", (event) => {
    const last = fingers.get(event.pointerId);
    fingers.delete(event.pointerId);
    halt();
    if (tapStart) {
      const isSecond = event.timeStamp - tappedAt < DOUBLE_TAP_MS;
      tappedAt = isSecond ? Number.NEGATIVE_INFINITY : event.timeStamp;
      if (isSecond) on.doubleTap(event);
      else on.tap?.();
    } else if (last && event.timeStamp - last.timeStamp < REST_MS) coast(event, performance.now());
  });

  element.addEventListener("pointercancel", ({ pointerId }) => {
    fingers.delete(pointerId);
    halt();
  });
  onCleanup(halt);
}
