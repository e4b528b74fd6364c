import type { DialogOption } from "../../../../shared/inbox/contract.ts";
import { escapeLabel, readSlider, withoutTickColumn } from "./pickers.ts";

export interface ScreenOption extends DialogOption {
  /** Its place in the dialog's own list, from 0. `BY_ESCAPE` for the way out that its footer names. */
  position: number;
}

export interface Dialog {
  kind: "tool" | "plan" | "question" | "trust" | "other";
  heading: string;
  /** All that stands above the options. */
  text: string;
  /** False when part of it is scrolled out of sight. */
  whole: boolean;
  /** Only those that are safe to offer. None, when the dialog is not understood. */
  options: ScreenOption[];
  numbered: boolean;
  /** Its options stand side by side. */
  sideways: boolean;
  cursor: number;
  /** This dialog and those queued behind it. */
  queued: number;
  /** The same for as long as the same dialog is up, wherever its cursor is. */
  fingerprint: string;
}

export type ScreenReading =
  { showing: "dialog"; dialog: Dialog } | { showing: "prompt"; busy: boolean } | { showing: "unknown" };

/** A dialog drops the keys that it gets just after it comes up. By this time it takes them. */
export const DEAF_MS = 700;

const BY_ESCAPE = -1;

// Claude Code indents all that an agent writes, so only its own rules begin in the first column.
const EDGE = /^([─▔]{8,}|─+ [↑↓] \d+ more ─)/;
const CURSOR = /^\s*❯ /;
const NUMBERED = /^(\s*(?:❯ )?\s*)(\d+)\. (.*)$/;
const FOOTER = /\besc to \w+|\benter to (confirm|select|continue)\b/i;
const FOOTER_ROWS = 3;
const HINT = /\b(esc|enter|tab|ctrl\+\w|↑\/↓) to \w+/i;
const SCROLLED = /^\s*[↑↓] \d+ more lines?/;
const COUNTER = /\s{2,}(\d+) of (\d+)$/;
const TAKES_TEXT = /^(Type something|Tell Claude)/;

/** The dashed line between a dialog's parts. */
export const RULE = /^╌{8,}$/m;

export const edgeRows = (lines: string[]): number[] =>
  lines.flatMap((line, row) => (EDGE.test(line) ? row : []));

export const squash = (text: string): string => text.replace(/^\s*│/gm, "").replace(/\s+/g, "");

export const endsAgent = ({ label }: DialogOption): boolean => label === "No, exit";

interface Menu {
  start: number;
  /** For each option, its first line and the lines that continue it. */
  entries: string[][];
  cursor: number;
  numbered: boolean;
}

function readMenu(lines: string[], cursorRow: number): Menu {
  const numbered = NUMBERED.test(lines[cursorRow] ?? "");
  const column = (lines[cursorRow] ?? "").indexOf("❯") + 2;
  const indentOf = (line: string): number => line.replace("❯", " ").search(/\S/);
  const opens = (line: string): boolean => indentOf(line) === column && (!numbered || NUMBERED.test(line));
  const belongs = (line = ""): boolean => opens(line) || (numbered && indentOf(line) > column);
  let start = cursorRow;
  while (belongs(lines[start - 1]) && NUMBERED.exec(lines[start] ?? "")?.[2] !== "1") start--;
  const menu: Menu = { start, entries: [], cursor: 0, numbered };
  for (let row = start; belongs(lines[row]); row++) {
    const line = lines[row] ?? "";
    if (row === cursorRow) menu.cursor = menu.entries.length;
    if (opens(line)) menu.entries.push([line.slice(column).trim()]);
    else menu.entries.at(-1)?.push(line.trim());
  }
  return menu;
}

function readSliderMenu(lines: string[]): Menu | undefined {
  const slider = readSlider(lines, edgeRows(lines).at(-1) ?? lines.length);
  const entries = slider?.labels.map((label) => [label]) ?? [];
  return slider && { start: slider.row, entries, cursor: slider.cursor, numbered: false };
}

function kindOf(heading: string, text: string): Dialog["kind"] {
  const asks = squash(text.split(/^\s*[╌─]{8,}$/m).at(-1) ?? "");
  if (asks.includes("Wouldyouliketoproceed?")) return "plan";
  if (/^Ask\b/.test(heading)) return "question";
  if (/Doyouwantto.*\?$/.test(asks)) return "tool";
  return /^Trust this folder\?/.test(heading) ? "trust" : "other";
}

/** Undefined for an option that is never offered: it changes the mode, takes text or is unknown. */
function meaningOf(kind: Dialog["kind"], label: string): DialogOption["meaning"] | undefined {
  if (TAKES_TEXT.test(label)) return undefined;
  if (kind === "question") return "pick";
  if (kind === "plan") return /^Yes, manually approve edits$/.test(label) ? "allow" : undefined;
  if (kind === "other") return /\b(auto mode|accept edits|bypass)/i.test(label) ? undefined : "other";
  if (/^No(, exit|, and tell Claude what to do differently)?$/.test(label)) return "deny";
  if (kind === "trust") return /^Yes, I trust/.test(label) ? "grant" : undefined;
  if (label === "Yes") return "allow";
  return /^Yes, and don.t ask again for[^…]+$/.test(label) ? "always" : undefined;
}

function readDialog(lines: string[], cursorRow: number): Dialog {
  const slider = cursorRow < 0 ? readSliderMenu(lines) : undefined;
  const menu = cursorRow < 0 ? slider : readMenu(withoutTickColumn(lines, cursorRow), cursorRow);
  const end = menu?.start ?? lines.length;
  const top = lines.slice(0, end).findLastIndex((line) => EDGE.test(line));
  const [first = "", ...rest] = lines
    .slice(top + 1, end)
    .join("\n")
    .replace(/^\n+/, "")
    .split("\n");
  const [, position = "1", total = "1"] = COUNTER.exec(first) ?? [];
  const heading = first.replace(COUNTER, "").trim();
  const text = [first.replace(COUNTER, ""), ...rest].join("\n").trimEnd();
  const kind = kindOf(heading, text);

  const entries = menu?.entries ?? [];
  const numbered = menu?.numbered ?? false;
  const labels = entries.map((entry) =>
    (kind === "question" ? (entry[0] ?? "") : entry.join(" ")).replace(/^\d+\. /, ""),
  );
  const footer = lines
    .slice(menu ? end : -FOOTER_ROWS)
    .filter((line) => HINT.test(line))
    .join(" ");
  const understood =
    entries.every(([line], at) => !numbered || line?.startsWith(`${at + 1}. `)) &&
    !labels.some((label) => /^\[.\]/.test(label)) &&
    !TAKES_TEXT.test(labels[menu?.cursor ?? 0] ?? "") &&
    (kind === "question"
      ? heading.startsWith("Ask · ")
      : kind !== "other" || /enter to (confirm|select|save)|then Enter/i.test(footer));
  const options = labels.flatMap((words, position): ScreenOption | never[] => {
    const meaning = understood && meaningOf(kind, words);
    // A picker describes each choice in a second column.
    const [label = "", ...more] = kind === "other" ? words.split(/\s{2,}/) : [words];
    return meaning
      ? { label, meaning, position, ...(more.length > 0 && { description: more.join(" ") }) }
      : [];
  });
  const wayOut = kind === "other" && escapeLabel(footer);
  // A panel that can only be closed is shown whole, and stays the same one while a person moves about in it.
  const isPanel = wayOut && !options.length;
  // Behind a gateway, auto mode stops at a notice whose choices are in its footer. This one changes no mode.
  if (isPanel && !menu && /\benter to stay in auto mode\b/.test(footer))
    options.push({ label: "Stay in auto mode", meaning: "other", position: 0 });
  if (wayOut && !options.some(({ label }) => label === wayOut))
    options.push({ label: wayOut, meaning: "deny", position: BY_ESCAPE });
  return {
    kind,
    heading,
    text: isPanel ? lines.slice(top + 1).join("\n") : text,
    whole: top >= 0 && !lines.slice(top).some((line) => SCROLLED.test(line)),
    options,
    numbered,
    sideways: slider !== undefined,
    cursor: menu?.cursor ?? 0,
    queued: Number(total) - Number(position) + 1,
    fingerprint: `${position}:${squash(isPanel ? heading : text).replace(/[─╌]/g, "")}`,
  };
}

/** Says what Claude Code shows at the foot of its screen. Text above its prompt is never a dialog. */
export function readScreen(screen: string): ScreenReading {
  const lines = screen
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
  const edges = edgeRows(lines);
  const lastEdge = edges.at(-1) ?? -1;
  const [boxEdge = "", firstRow = ""] = edges.length > 1 ? lines.slice(edges.at(-2)) : [];
  // A box that has scrolled says so in its edge, and its first row is out of sight.
  const hasPromptBox = /^[❯!]/.test(firstRow) || /^─+ ↑/.test(boxEdge);
  const cursorRow = lines.findLastIndex((line, row) => row > lastEdge && CURSOR.test(line));
  const hasFooter = FOOTER.test(lines.slice(-FOOTER_ROWS).join(" ").replace(/\s+/g, " "));
  if (hasPromptBox)
    return { showing: "prompt", busy: lines.slice(lastEdge).join(" ").includes("esc to interrupt") };
  return hasFooter ? { showing: "dialog", dialog: readDialog(lines, cursorRow) } : { showing: "unknown" };
}

/** A dialog that has refused a key hides its cursor for a moment, so that its options read as more text. */
export function isSameDialog(shown: Dialog, known: Dialog): boolean {
  return shown.options.length
    ? shown.fingerprint === known.fingerprint
    : shown.fingerprint.startsWith(known.fingerprint);
}

/** The next key on the way to an option. `final` is the one that answers. */
export function keyToward(dialog: Dialog, { position }: ScreenOption): { key: string; final: boolean } {
  if (position === BY_ESCAPE) return { key: "\x1b", final: true };
  if (dialog.numbered && position < 9) return { key: String(position + 1), final: true };
  if (position === dialog.cursor) return { key: "\r", final: true };
  const [back, on] = dialog.sideways ? ["\x1b[D", "\x1b[C"] : ["\x1b[A", "\x1b[B"];
  return { key: position > dialog.cursor ? on : back, final: false };
}
