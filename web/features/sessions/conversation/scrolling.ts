import { createSignal, onCleanup } from "solid-js";

/** This near the end still counts as being there. */
const SLACK_PX = 40;

export interface Scrolling {
  atEnd(): boolean;
  toEnd(): void;
  attach(scroller: HTMLElement, content: HTMLElement): void;
}

/**
 * Stays at the end as a list grows, until the reader leaves it; then keeps what they are reading
 * in its place as entries are added above. Safari does not anchor scrolling by itself.
 */
export function createScrolling(): Scrolling {
  const [atEnd, setAtEnd] = createSignal(true);
  let scroller: HTMLElement;
  let anchor: { entry: HTMLElement; top: number } | undefined;
  let scrolledTo = 0;

  function toEnd(): void {
    setAtEnd(true);
    scroller.scrollTop = scroller.scrollHeight;
    scrolledTo = scroller.scrollTop;
  }

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    // The list may have grown since the scroll that this event tells of, so only going up leaves the end.
    if (scrollHeight - scrollTop - clientHeight < SLACK_PX) setAtEnd(true);
    else if (scrollTop < scrolledTo) setAtEnd(false);
    scrolledTo = scrollTop;
  }

  function onResize(): void {
    if (atEnd()) toEnd();
    else if (anchor?.entry.isConnected) scroller.scrollTop += anchor.entry.offsetTop - anchor.top;
    const entry = scroller.querySelector<HTMLElement>(".entry");
    anchor = entry ? { entry, top: entry.offsetTop } : undefined;
  }

  function attach(element: HTMLElement, content: HTMLElement): void {
    scroller = element;
    scroller.addEventListener("scroll", onScroll, { passive: true });
    // What has just been unfolded is to be read from its top.
    scroller.addEventListener("click", ({ target }) => {
      if ((target as Element).closest("details:not([open]) > summary")) setAtEnd(false);
    });
    const observer = new ResizeObserver(() => {
      onResize();
      onScroll();
    });
    observer.observe(scroller);
    observer.observe(content);
    onCleanup(() => observer.disconnect());
  }

  return { atEnd, toEnd, attach };
}
