import { createEffect, onCleanup } from "solid-js";
import { typesWithOption } from "../../ui/platform.ts";
import { chordOf } from "./chords.ts";
import { runCommand } from "./commands.ts";
import { COMMANDS, commandFor, hint } from "./keys.ts";

/**
 * On a Mac, ⌥N starts an accent, and cancelling the key does not stop that. With no field in
 * focus until the key is up, the accent has nowhere to land.
 */
function afterDeadKey(run: () => void): void {
  const focused = document.activeElement as HTMLElement;
  focused.blur();
  const resume = (): void => {
    focused.focus();
    run();
  };
  addEventListener("keyup", resume, { capture: true, once: true });
}

function onKey(event: KeyboardEvent): void {
  // A Korean layout leaves the brackets as they are under Option, and has another way to type them.
  if (typesWithOption(event) && !event.code.startsWith("Bracket")) return;
  const id = commandFor(chordOf(event));
  const dialog = document.querySelector<HTMLDialogElement>("dialog[open]");
  const closesPalette = id === "palette" && dialog?.matches(".picker");
  if (!id || (dialog && !closesPalette)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.repeat && !COMMANDS[id].repeats) return;
  if (dialog) dialog.close();
  else if (event.key === "Dead") afterDeadKey(() => runCommand(id));
  else runCommand(id);
}

/** Claims each shortcut on its way down to a terminal or a field, which so never sees it. */
export function claimShortcuts(): void {
  addEventListener("keydown", onKey, { capture: true });
  onCleanup(() => removeEventListener("keydown", onKey, { capture: true }));
  // A card is in the first bundle and this table is not, so the card's style sheet shows its keys.
  createEffect(() => {
    for (const id of ["allow", "deny"] as const) {
      document.documentElement.style.setProperty(`--${id}-key`, JSON.stringify(hint(id) ?? ""));
    }
  });
}
