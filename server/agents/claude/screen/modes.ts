import type { Mode } from "../../../../shared/sessions/steering/contract.ts";
import { edgeRows, readScreen } from "./screen.ts";

export const PLAN_MODE = "plan";
export const MANUAL_MODE = "default";

/** Shift+Tab, which goes round the modes that a session has. In a dialog it would pick an option. */
export const NEXT_MODE_KEY = "\x1b[Z";

interface KnownMode extends Mode {
  /** Its words under the prompt box. */
  shown: RegExp;
  /** Only a session that was started for it has it. */
  rare?: boolean;
}

const MODES: KnownMode[] = [
  { name: "auto", label: "Auto", description: "Asks only about what looks risky", shown: /^auto mode/ },
  {
    name: "acceptEdits",
    label: "Accept edits",
    description: "Edits files freely, and asks about commands",
    shown: /^accept edits/,
  },
  { name: MANUAL_MODE, label: "Manual", description: "Asks about edits and commands", shown: /^manual mode/ },
  { name: PLAN_MODE, label: "Plan", description: "Proposes a plan before any change", shown: /^plan mode/ },
  {
    name: "dontAsk",
    label: "Don't ask",
    description: "Refuses whatever no rule allows",
    shown: /^don.t ask/,
    rare: true,
  },
  {
    name: "bypassPermissions",
    label: "Bypass permissions",
    description: "Asks about nothing",
    shown: /^bypass permissions/,
    rare: true,
  },
];

export const MODE_NAMES = MODES.map(({ name }) => name);

/** In any case, and also by the name on the command line, which calls `default` "manual". */
export function modeNamed(typed: string): string | undefined {
  const wanted = typed.toLowerCase();
  return MODES.find(({ name, label }) => [name.toLowerCase(), label.toLowerCase()].includes(wanted))?.name;
}

export function modesOnOffer(current: string | null): Mode[] {
  const offered = MODES.filter(({ name, rare }) => !rare || name === current);
  return offered.map(({ name, label, description }) => ({ name, label, description }));
}

/** Undefined unless the prompt box is showing, with its footer. */
export function modeOnScreen(screen: string): string | undefined {
  if (readScreen(screen).showing !== "prompt") return undefined;
  const lines = screen.trimEnd().split("\n");
  // A status line, which can say anything, stands above the mode's own line.
  const footer = lines.slice(edgeRows(lines).at(-1)).reverse();
  const words = footer.map((line) => /^\s*[⏵⏸]+ (.*)/.exec(line)?.[1]).find(Boolean);
  if (words) return MODES.find(({ shown }) => shown.test(words))?.name;
  // Older releases do not name the manual mode.
  return footer.some((line) => line.includes("? for shortcuts")) ? MANUAL_MODE : undefined;
}
