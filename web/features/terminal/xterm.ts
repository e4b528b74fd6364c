import "@xterm/xterm/css/xterm.css";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type IFunctionIdentifier, type ILinkHandler, Terminal } from "@xterm/xterm";
import { onCleanup } from "solid-js";
import { PALETTE } from "./palette.ts";

/** tmux answers programs itself. An answer from here could come late, and be taken for typing. */
const QUERIES: IFunctionIdentifier[] = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { prefix: ">", final: "q" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
];
const COLOUR_COMMANDS = [4, 10, 11, 12];

const MOUSE_TRACKING_MODES = [9, 1000, 1002, 1003];
const FOCUS_MODE = 1004;

export interface Screen {
  term: Terminal;
  /** Whether the program has asked for mouse reports. */
  wantsMouse(): boolean;
  overLink(): boolean;
}

function answerNoQueries({ parser }: Terminal): void {
  for (const query of QUERIES) parser.registerCsiHandler(query, () => true);
  for (const command of COLOUR_COMMANDS) parser.registerOscHandler(command, (data) => data.includes("?"));
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
}

/** Keeps mouse tracking from xterm, which would give up selection and links for it. */
function trackMouseMode({ parser }: Terminal, reportsFocus: boolean): () => boolean {
  let wanted = false;
  for (const final of ["h", "l"]) {
    parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
      const isMouse = modes.some((mode) => MOUSE_TRACKING_MODES.includes(mode as number));
      if (isMouse) wanted = final === "h";
      return isMouse || (!reportsFocus && modes.includes(FOCUS_MODE));
    });
  }
  return () => wanted;
}

/** A terminal that is not yet on the page, and goes with its owner. */
export function createScreen({ hasKeyboard }: { hasKeyboard: boolean }): Screen {
  const page = getComputedStyle(document.documentElement);
  let overLink = false;
  const links = {
    activate(_, address) {
      if (/^https?:\/\//i.test(address) && !term.hasSelection())
        open(address, "_blank", "noopener,noreferrer");
    },
    // An OSC 8 link's text need not be its address.
    hover(_, address) {
      overLink = true;
      term.element?.setAttribute("title", address);
    },
    leave() {
      overLink = false;
      term.element?.removeAttribute("title");
    },
  } satisfies ILinkHandler;
  const term = new Terminal({
    allowProposedApi: true,
    altClickMovesCursor: false,
    cursorInactiveStyle: hasKeyboard ? "outline" : "block",
    fontFamily: page.getPropertyValue("--mono"),
    fontSize: Math.round((hasKeyboard ? 0.8125 : 0.75) * Number.parseFloat(page.fontSize)),
    linkHandler: links,
    macOptionIsMeta: true,
    // The history is tmux's.
    scrollback: 0,
    theme: PALETTE,
  });
  onCleanup(() => term.dispose());
  term.loadAddon(new Unicode11Addon());
  term.unicode.activeVersion = "11";
  term.loadAddon(new WebLinksAddon(links.activate, links));
  answerNoQueries(term);
  return { term, wantsMouse: trackMouseMode(term, hasKeyboard), overLink: () => overLink };
}

/** The grid's box on the page, with any zoom. */
export function gridOf(term: Terminal): DOMRect {
  return term.element?.querySelector(".xterm-screen")?.getBoundingClientRect() ?? new DOMRect();
}

export function hasKeyboard(term: Terminal): boolean {
  return document.hasFocus() && document.activeElement === term.textarea;
}
