import Anser from "anser";
import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import { createEffect, createMemo, createSignal, type JSX, on, onMount } from "solid-js";
import { standaloneRows } from "../../../shared/terminal/rows.ts";
import { api } from "../../client/client.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { isComposing } from "../../ui/events.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { isDesktop } from "../../ui/platform.ts";
import { coloured } from "./row.tsx";

interface ScrollbackProps {
  sessionId: string;
  /** A drag with the mouse has selected this. */
  onSelect?(text: string): void;
  onClose(): void;
}

const fold = (text: string): string => text.normalize().toLowerCase();

/**
 * The pane's history as plain page text, with the browser's own scrolling and selection. tmux's
 * copy mode would show on every client.
 */
export function Scrollback(props: ScrollbackProps): JSX.Element {
  const [rows, setRows] = createSignal<string[]>([]);
  const [query, setQuery] = createSignal("");
  const [stepsBack, setStepsBack] = createSignal(0);
  let scroller!: HTMLElement;
  let text!: HTMLDivElement;
  let field!: HTMLInputElement;

  const load = createAction(async () => {
    const reply = await api("GET /api/sessions/:id/scrollback", { params: { id: props.sessionId } });
    setRows(standaloneRows(reply.text));
    scroller.scrollTop = scroller.scrollHeight;
  });
  const searchable = createMemo(() => rows().map((row) => fold(Anser.ansiToText(row))));
  const matches = createMemo(() => {
    const wanted = fold(query());
    return wanted ? searchable().flatMap((row, at) => (row.includes(wanted) ? at : [])) : [];
  });
  const place = (): number => matches().length - 1 - stepsBack();
  const move = (steps: number): void =>
    void setStepsBack((stepsBack() + steps + matches().length) % (matches().length || 1));

  createEffect(on(query, () => setStepsBack(0)));
  createEffect((before?: Element) => {
    const row = text.children[matches()[place()] ?? -1];
    before?.removeAttribute("aria-current");
    row?.setAttribute("aria-current", "true");
    row?.scrollIntoView({ block: "center" });
    return row;
  });
  onMount(() => {
    load.run();
    (isDesktop() ? field : scroller).focus({ preventScroll: true });
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Escape") props.onClose();
    else if (event.target !== field) return;
    else if (event.key === "Enter") move(event.shiftKey ? -1 : 1);
    else if (event.key === "PageUp") scroller.scrollBy(0, -scroller.clientHeight);
    else if (event.key === "PageDown") scroller.scrollBy(0, scroller.clientHeight);
    else return;
    event.preventDefault();
  }

  function awaitSelection(): void {
    const report = (): void => {
      const selected = getSelection()?.toString();
      if (selected) props.onSelect?.(selected);
    };
    // The drag may end outside the text.
    addEventListener("mouseup", report, { once: true });
  }

  function onWheel({ deltaY }: WheelEvent): void {
    const atEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
    if (deltaY > 0 && atEnd && !query() && getSelection()?.isCollapsed) props.onClose();
  }

  return (
    <section class="scrollback on-black" aria-label="History" on:keydown={onKeyDown}>
      <div class="scrollback-bar">
        <input
          ref={field}
          type="search"
          aria-label="Search the history"
          placeholder="Search the history"
          autocapitalize="off"
          autocorrect="off"
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <output>{query() && (matches().length ? `${place() + 1} of ${matches().length}` : "None")}</output>
        <Button variant="icon" aria-label="Earlier match" onClick={() => move(1)}>
          <ChevronUp />
        </Button>
        <Button variant="icon" aria-label="Later match" onClick={() => move(-1)}>
          <ChevronDown />
        </Button>
        <Button variant="quiet" onClick={props.onClose}>
          Done
        </Button>
      </div>
      <ErrorNotice message={load.error()} />
      <section
        ref={scroller}
        class="scrollback-text"
        aria-label="Earlier output"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard
        tabindex={0}
        onWheel={onWheel}
        onMouseDown={awaitSelection}
      >
        <div ref={text} class="terminal-text">
          {rows().map((row) => (
            <div>{coloured(row)}</div>
          ))}
        </div>
      </section>
    </section>
  );
}
