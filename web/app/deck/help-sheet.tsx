import "./help-sheet.css";
import { createSignal, type JSX } from "solid-js";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { canBeShortcut, chordOf } from "./chords.ts";
import { COMMANDS, type CommandId, commandFor, hint, KEY_TABLE, remap, resetKeys } from "./keys.ts";
import type { Closable } from "./overlay.tsx";

const HOW = "Pick a shortcut, then press its new keys. Backspace frees it for the terminal.";

function Shortcut(props: { id: CommandId; tell(message: string): void }): JSX.Element {
  const [listening, setListening] = createSignal(false);
  const { label } = COMMANDS[props.id];

  function listen(event: KeyboardEvent): void {
    if (!listening() || (event.key === "Tab" && !canBeShortcut(event))) return;
    event.preventDefault();
    if (canBeShortcut(event)) {
      const holder = commandFor(chordOf(event));
      remap(props.id, chordOf(event));
      const loss = holder && holder !== props.id ? ` It was taken from “${COMMANDS[holder].label}”.` : "";
      props.tell(`“${label}” is now ${hint(props.id)}.${loss}`);
    } else if (event.key === "Backspace" || event.key === "Delete") {
      remap(props.id);
      props.tell(`“${label}” has no shortcut now.`);
    } else if (event.key !== "Escape") {
      props.tell("Hold Option, Control or Command, and press a key. Escape cancels.");
      return;
    }
    setListening(false);
  }

  return (
    <li>
      <button
        type="button"
        aria-pressed={listening()}
        onClick={({ currentTarget }) => {
          // Safari does not focus a button that is clicked.
          currentTarget.focus();
          setListening(true);
        }}
        onKeyDown={listen}
        onBlur={() => setListening(false)}
      >
        <span>{label}</span>
        <kbd>{listening() ? "Press keys…" : (hint(props.id) ?? "None")}</kbd>
      </button>
    </li>
  );
}

export function HelpSheet(props: Closable): JSX.Element {
  const [message, setMessage] = createSignal(HOW);
  return (
    <Dialog title="Keyboard shortcuts" onClose={props.onClose}>
      <div class="help-head">
        <small role="status">{message()}</small>
        <Button
          onClick={() => {
            resetKeys();
            setMessage("Every shortcut is back to its default.");
          }}
        >
          Reset all
        </Button>
      </div>
      <div class="help-sheet">
        {Object.entries(KEY_TABLE).map(([title, commands]) => (
          <section>
            <h3>{title}</h3>
            <ul>
              {Object.keys(commands).map((id) => (
                <Shortcut id={id as CommandId} tell={setMessage} />
              ))}
            </ul>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
