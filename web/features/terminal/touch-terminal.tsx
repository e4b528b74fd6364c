import TextSearch from "lucide-solid/icons/text-search";
import { createEffect, createMemo, createSignal, type JSX, onCleanup, onMount, Show } from "solid-js";
import { MAX_COLUMNS, MAX_ROWS } from "../../../shared/terminal/limits.ts";
import { pageVisible } from "../../ui/page-visible.ts";
import { handlePastes } from "./clipboard.ts";
import { connect } from "./connection.ts";
import { Key, KeyRow } from "./key-row.tsx";
import { keepAboveKeyboard } from "./keyboard.ts";
import { handleKeys } from "./keys.ts";
import { createScroller } from "./mouse.ts";
import { PanZoom } from "./pan-zoom.tsx";
import type { TerminalProps } from "./props.ts";
import { Scrollback } from "./scrollback.tsx";
import { createRemarks, Status } from "./status.tsx";
import { createScreen } from "./xterm.ts";

/** Longer than a keyboard takes to slide in. */
const RESIZE_SETTLES_MS = 300;

/** The window at its real size, fitted and pinched on this side only. */
export function TouchTerminal(props: Required<TerminalProps>): JSX.Element {
  const screen = createScreen({ hasKeyboard: false });
  const { term } = screen;
  const [remark, say] = createRemarks();
  const [inHistory, setInHistory] = createSignal(false);
  const openHistory = (): void => void setInHistory(true);
  const everShown = createMemo<boolean>((was) => was || props.visible, false);
  let frame!: HTMLDivElement;
  let host!: HTMLDivElement;
  let resizeTimer: number | undefined;

  const connection = connect({
    sessionId: props.sessionId,
    term,
    say,
    // A phone in a pocket needs no output, and has left.
    wanted: createMemo(() => everShown() && pageVisible()),
    attach: () => ({ seat: "viewer" }),
  });

  function fitHere(): void {
    const room = host.closest(".pan-zoom") as HTMLElement;
    const count = (share: number, cells: number, most: number): number =>
      Math.max(2, Math.min(most, Math.floor(share * cells)));
    if (!host.offsetWidth) return;
    const columns = count(room.clientWidth / host.offsetWidth, term.cols, MAX_COLUMNS);
    const rows = count(room.clientHeight / host.offsetHeight, term.rows, MAX_ROWS);
    // Asking again for the same size could take back a window that the desk has just claimed.
    if (connection.fitted() && columns === term.cols && rows === term.rows) return;
    connection.request({ type: "size", columns, rows });
  }

  const unfit = (): boolean => connection.request({ type: "release" });
  createEffect(() => props.visible || unfit());

  onMount(() => {
    handleKeys(term, openHistory);
    handlePastes(props.sessionId, term, host, say);
    keepAboveKeyboard(frame);
    const observer = new ResizeObserver(() => {
      if (!term.element && frame.clientHeight) {
        term.open(host);
        // For a tablet's own keyboard. A tap brings up no other.
        term.textarea?.setAttribute("inputmode", "none");
        term.textarea?.setAttribute("tabindex", "-1");
      }
      clearTimeout(resizeTimer);
      resizeTimer = setTimeout(() => connection.fitted() && fitHere(), RESIZE_SETTLES_MS);
    });
    observer.observe(host.closest(".pan-zoom") as HTMLElement);
    onCleanup(() => {
      observer.disconnect();
      clearTimeout(resizeTimer);
    });
  });

  return (
    <div ref={frame} class="touch-terminal on-black">
      <div class="terminal-screen" classList={{ old: connection.staleSince() !== null }}>
        <PanZoom
          label="Terminal"
          onOverscroll={createScroller(screen, openHistory)}
          onTap={() => setTimeout(() => term.focus())}
          onHold={openHistory}
        >
          <div ref={host} />
        </PanZoom>
        <Show when={inHistory()}>
          <Scrollback sessionId={props.sessionId} onClose={() => setInHistory(false)} />
        </Show>
        <Status connection={connection} remark={remark()} />
      </div>
      <KeyRow type={connection.type}>
        <Key
          label="History and text selection"
          pressed={inHistory()}
          onPress={() => setInHistory(!inHistory())}
        >
          <TextSearch />
        </Key>
        <Key
          label="Fit to this device"
          pressed={connection.fitted()}
          onPress={() => (connection.fitted() ? unfit() : fitHere())}
        >
          Fit
        </Key>
      </KeyRow>
    </div>
  );
}
