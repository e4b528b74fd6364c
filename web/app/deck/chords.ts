/** Modifiers and a physical key, such as "Alt+Shift+KeyD". */
export type Chord = string;

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

const MODIFIERS = { Control: "⌃", Alt: "⌥", Shift: "⇧", Meta: "⌘" };

const KEY_CAPS: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  BracketLeft: "[",
  BracketRight: "]",
  Backquote: "`",
  Backslash: "\\",
  Comma: ",",
  Equal: "=",
  Minus: "-",
  Period: ".",
  Quote: "'",
  Semicolon: ";",
  Slash: "/",
};

/** By `code`: Option changes the character on a Mac, and a Korean layout changes it again. */
export function chordOf({ ctrlKey, altKey, shiftKey, metaKey, code }: KeyboardEvent): Chord {
  return [ctrlKey && "Control", altKey && "Alt", shiftKey && "Shift", metaKey && "Meta", code]
    .filter(Boolean)
    .join("+");
}

/** A key that types a character by itself cannot be a shortcut, nor can a modifier alone. */
export function canBeShortcut(event: KeyboardEvent): boolean {
  if (!event.code || event.key in MODIFIERS) return false;
  return event.ctrlKey || event.altKey || event.metaKey || /^F\d/.test(event.code);
}

/** Of a command's chords, the one to show here: only a Mac has ⌘. */
export function describeChords(chords: readonly Chord[]): string | undefined {
  const chord = chords.find((one) => IS_APPLE || !one.includes("Meta")) ?? chords[0];
  return chord
    ?.split("+")
    .map(
      (part) => (IS_APPLE && MODIFIERS[part as "Alt"]) || KEY_CAPS[part] || part.replace(/^(Key|Digit)/, ""),
    )
    .join(IS_APPLE ? "" : "+");
}
