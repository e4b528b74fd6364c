import ArrowDown from "lucide-solid/icons/arrow-down";
import ArrowLeft from "lucide-solid/icons/arrow-left";
import ArrowRight from "lucide-solid/icons/arrow-right";
import ArrowUp from "lucide-solid/icons/arrow-up";
import CornerDownLeft from "lucide-solid/icons/corner-down-left";
import Keyboard from "lucide-solid/icons/keyboard";
import { createSignal, type JSX, onCleanup, type ParentProps } from "solid-js";
import { isComposing } from "../../ui/events.ts";
import { keepFocus } from "./keyboard.ts";
import { withControl } from "./keys.ts";

const REPEAT_AFTER_MS = 400;
const REPEAT_EVERY_MS = 60;
const EDITING_KEYS: Record<string, string> = { Enter: "\r", Backspace: "\x7f", Escape: "\x1b" };

interface KeyProps extends ParentProps {
  label: string;
  pressed?: boolean;
  repeats?: boolean;
  onPress(): void;
}

export function Key(props: KeyProps): JSX.Element {
  let timer: number | undefined;
  let repeated = false;
  const stop = (): void => clearTimeout(timer);
  function repeat(): void {
    repeated = true;
    props.onPress();
    timer = setTimeout(repeat, REPEAT_EVERY_MS);
  }
  onCleanup(stop);
  return (
    <button
      type="button"
      class="key"
      aria-label={props.label}
      aria-pressed={props.pressed}
      onMouseDown={keepFocus}
      onContextMenu={(event) => event.preventDefault()}
      onPointerDown={() => {
        stop();
        repeated = false;
        if (props.repeats) timer = setTimeout(repeat, REPEAT_AFTER_MS);
      }}
      onPointerUp={stop}
      onPointerCancel={stop}
      onPointerLeave={stop}
      onClick={({ detail }) => (repeated && detail) || props.onPress()}
    >
      {props.children}
    </button>
  );
}

/** The keys that a phone's keyboard lacks. Its children are further keys. */
export function KeyRow(props: ParentProps<{ type(keys: string): void }>): JSX.Element {
  const [control, setControl] = createSignal(false);
  const [direct, setDirect] = createSignal(false);
  // A native box takes the letters: composition fails in xterm's own on iOS.
  let letters!: HTMLInputElement;

  function press(keys: string): void {
    props.type(control() ? withControl(keys) : keys);
    if (control() && !direct()) letters.blur();
    setControl(false);
  }

  function sendLetters(): void {
    if (letters.value) press(letters.value);
    letters.value = "";
  }

  function onKeyDown(event: KeyboardEvent): void {
    const keys = EDITING_KEYS[event.key];
    if (!keys || isComposing(event)) return;
    event.preventDefault();
    press(keys);
  }

  function toggle(set: typeof setControl): void {
    set((on) => !on);
    if (control() || direct()) letters.focus();
    else letters.blur();
  }

  const key = (label: string, keys: string, face: JSX.Element = label, repeats = false): JSX.Element => (
    <Key label={label} repeats={repeats} onPress={() => press(keys)}>
      {face}
    </Key>
  );

  return (
    <fieldset class="key-row" aria-label="Keys">
      {key("Esc", "\x1b")}
      {key("Tab", "\t")}
      {key("Shift+Tab", "\x1b[Z", "⇧Tab")}
      {props.children}
      <Key label="Type into the terminal" pressed={direct()} onPress={() => toggle(setDirect)}>
        <Keyboard />
      </Key>
      {key("Ctrl-C", "\x03", "^C")}
      <Key label="Ctrl" pressed={control()} onPress={() => toggle(setControl)}>
        Ctrl
      </Key>
      {key("Left", "\x1b[D", <ArrowLeft />, true)}
      {key("Down", "\x1b[B", <ArrowDown />, true)}
      {key("Up", "\x1b[A", <ArrowUp />, true)}
      {key("Right", "\x1b[C", <ArrowRight />, true)}
      {key("Enter", "\r", <CornerDownLeft />)}
      <input
        ref={letters}
        aria-label="Keys for the terminal"
        tabindex={-1}
        autocapitalize="off"
        autocomplete="off"
        autocorrect="off"
        spellcheck={false}
        onInput={(event) => event.isComposing || sendLetters()}
        onCompositionEnd={sendLetters}
        onKeyDown={onKeyDown}
        onBlur={() => {
          setControl(false);
          setDirect(false);
        }}
      />
    </fieldset>
  );
}
