import { FitAddon } from "@xterm/addon-fit";
import { createEffect, createMemo, createSignal, type JSX, on, onCleanup, onMount, Show } from "solid-js";
import type { Size } from "../../../shared/terminal/contract.ts";
import { MAX_COLUMNS, MAX_ROWS } from "../../../shared/terminal/limits.ts";
import { afterPaint } from "../../ui/after-paint.ts";
import { pageVisible } from "../../ui/page-visible.ts";
import { isMac } from "../../ui/platform.ts";
import { copy, handlePastes, letProgramsCopy } from "./clipboard.ts";
import { connect } from "./connection.ts";
import { handleKeys } from "./keys.ts";
import { blurLate } from "./late-blur.ts";
import { handleMouse } from "./mouse.ts";
import type { TerminalProps } from "./props.ts";
import { Scrollback } from "./scrollback.tsx";
import { createRemarks, Status } from "./status.tsx";
import { useWebglIfSound } from "./webgl.ts";
import { createScreen } from "./xterm.ts";

/** A program redraws for each size, so a drag of the window's edge sends only its last. */
const RESIZE_SETTLES_MS = 60;

const LABEL = `Terminal. ${isMac ? "Command" : "Control+Shift"}+F opens its history, from where Tab moves on.`;

/** The whole terminal, as a tmux client like any other. */
export function KeyboardTerminal(props: Required<TerminalProps>): JSX.Element {
  const screen = createScreen({ hasKeyboard: true });
  const { term } = screen;
  const fitter = new FitAddon();
  const [remark, say] = createRemarks();
  const [inHistory, setInHistory] = createSignal(false);
  const [measured, setMeasured] = createSignal(false);
  const inSight = createMemo(() => props.visible && pageVisible());
  const size = (): Size => ({ columns: term.cols, rows: term.rows });
  let host!: HTMLDivElement;
  let resizeTimer: number | undefined;
  let attachedAs = "";
  let lastTicket = 0;
  /** Until the server confirms it. If it were lost with a socket, keys would go to another pane. */
  let selectDue = false;

  const connection = connect({
    sessionId: props.sessionId,
    term,
    say,
    wanted: measured,
    attach() {
      attachedAs = JSON.stringify([size(), inSight()]);
      return { seat: "desk", ...size(), hidden: !inSight() };
    },
    onOpen() {
      if (attachedAs !== JSON.stringify([size(), inSight()])) tellSize();
      if (selectDue) select();
      tellIfLeft();
    },
    onSelected(ticket) {
      if (ticket === lastTicket) selectDue = false;
    },
  });

  function tellSize(): void {
    connection.request(inSight() ? { type: "size", ...size() } : { type: "release" });
  }

  /** Only when a person turns to this session: a reconnection must not move the desk's active pane. */
  function select(): void {
    selectDue = props.visible;
    // Another split may show another pane of the same window, and have the keyboard.
    if (selectDue) connection.request({ type: "select", windowOnly: !props.focused, ticket: ++lastTicket });
  }

  function tellIfLeft(): void {
    if (!focused()) connection.request({ type: "leave" });
  }

  /** Says whether the size changed. */
  function measure(): boolean {
    if (!host.clientWidth || !host.clientHeight) return false;
    if (!term.element) open();
    const { cols, rows } = fitter.proposeDimensions() ?? term;
    const before = JSON.stringify(size());
    term.resize(Math.min(cols, MAX_COLUMNS), Math.min(rows, MAX_ROWS));
    setMeasured(true);
    return before !== JSON.stringify(size());
  }

  function open(): void {
    term.loadAddon(fitter);
    term.open(host);
    term.textarea?.setAttribute("aria-label", LABEL);
    if (props.focused) term.focus();
    // Without it, the DOM draws.
    useWebglIfSound(term).then(refit, () => {});
  }

  function refit(): void {
    if (props.visible && measure()) tellSize();
  }

  onMount(() => {
    const openHistory = (): void => void setInHistory(true);
    handleKeys(term, openHistory);
    handleMouse(screen, host, { openHistory, copy: (text) => copy(text, say) });
    handlePastes(props.sessionId, term, host, say);
    letProgramsCopy(term, say);
    blurLate(term, host);
    const observer = new ResizeObserver(() => {
      clearTimeout(resizeTimer);
      if (measured()) resizeTimer = setTimeout(refit, RESIZE_SETTLES_MS);
      else measure();
    });
    observer.observe(host);
    onCleanup(() => {
      observer.disconnect();
      clearTimeout(resizeTimer);
    });
  });

  const focused = createMemo(() => props.visible && props.focused);
  const visible = createMemo(() => props.visible);
  createEffect(on(visible, (is) => is && afterPaint(select)));
  createEffect(
    on(focused, (has) => {
      if (!has) return afterPaint(tellIfLeft);
      afterPaint(select);
      term.focus();
    }),
  );
  createEffect(
    on(inSight, (is) => {
      if (is) measure();
      afterPaint(tellSize);
    }),
  );

  return (
    <div class="terminal-screen on-black" classList={{ old: connection.staleSince() !== null }}>
      <div ref={host} class="terminal-host" inert={inHistory()} />
      <Show when={inHistory()}>
        <Scrollback
          sessionId={props.sessionId}
          onSelect={(text) => copy(text, say)}
          onClose={() => {
            setInHistory(false);
            queueMicrotask(() => term.focus());
          }}
        />
      </Show>
      <Status connection={connection} remark={remark()} />
    </div>
  );
}
