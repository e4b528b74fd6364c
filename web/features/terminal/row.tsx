import "./row.css";
import Anser from "anser";
import type { JSX } from "solid-js";
import { PALETTE } from "./palette.ts";

/** anser's names are such as `ansi-bright-red`, `ansi-palette-208` and `ansi-truecolor`. */
function colourOf(name: string | null, trueColour: string | null): string | undefined {
  if (!name) return undefined;
  if (name === "ansi-truecolor") return `rgb(${trueColour})`;
  const index = Number(name.replace("ansi-palette-", "")) - 16;
  if (index >= 216) return `rgb(${Array(3).fill(8 + 10 * (index - 216))})`;
  if (index >= 0) {
    const levels = [36, 6, 1].map((place) => Math.floor(index / place) % 6);
    return `rgb(${levels.map((level) => level && 55 + 40 * level)})`;
  }
  const key = name.slice("ansi-".length).replace(/-(.)/, (_, letter: string) => letter.toUpperCase());
  return PALETTE[key as keyof typeof PALETTE];
}

function styleOf(run: Anser.AnserJsonEntry): JSX.CSSProperties {
  const { fg, fg_truecolor, bg, bg_truecolor, decorations } = run;
  return {
    color: colourOf(fg, fg_truecolor),
    background: colourOf(bg, bg_truecolor),
    opacity: decorations.includes("dim") ? 0.65 : undefined,
    "font-weight": decorations.includes("bold") ? 700 : undefined,
    "font-style": decorations.includes("italic") ? "italic" : undefined,
    "text-decoration": decorations.includes("underline") ? "underline" : undefined,
  };
}

/** A captured row's text, in its colours. */
export function coloured(row: string): JSX.Element {
  const runs = Anser.ansiToJson(row, { remove_empty: true, use_classes: true });
  return runs.map((run) => <span style={styleOf(run)}>{run.content}</span>);
}
