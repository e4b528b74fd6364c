import { createSignal, onCleanup, onMount } from "solid-js";

/** Longer than a finger that is already on its way takes to land. */
const ARMING_MS = 600;

export interface Arming {
  armed(): boolean;
  /** Starts the wait again. */
  disarm(): void;
  /** Disarms if the element is no longer where it was. */
  check(): void;
}

function ancestorsOf({ parentElement }: Element): Element[] {
  return parentElement ? [parentElement, ...ancestorsOf(parentElement)] : [];
}

/** Armed once an element has kept its place for a moment, so that it takes no tap meant for another. */
export function createArming(element: () => HTMLElement): Arming {
  const [armed, setArmed] = createSignal(false);
  let timer: number | undefined;
  let [top, height] = [0, 0];

  function disarm(): void {
    setArmed(false);
    clearTimeout(timer);
    timer = setTimeout(() => setArmed(true), ARMING_MS);
  }

  function check(): void {
    const scrolled = ancestorsOf(element()).reduce((sum, { scrollTop }) => sum + scrollTop, 0);
    const newTop = element().getBoundingClientRect().top + scrolled;
    const newHeight = element().closest("[data-scrolls]")?.scrollHeight ?? document.body.offsetHeight;
    // A page or a list that gets shorter can scroll by itself.
    if (Math.abs(newTop - top) > 1 || newHeight < height) disarm();
    [top, height] = [newTop, newHeight];
  }

  const observer = new ResizeObserver(check);
  onMount(() => {
    for (const box of new Set([document.body, element(), ...ancestorsOf(element())])) observer.observe(box);
  });
  disarm();
  onCleanup(() => {
    observer.disconnect();
    clearTimeout(timer);
  });
  return { armed, disarm, check };
}
