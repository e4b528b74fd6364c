import { type Component, createSignal, type JSX, Show } from "solid-js";
import { heldItem, returnKeyboard } from "./focus.ts";
import { openSession } from "./route.ts";

export interface Closable {
  onClose(): void;
}

const [current, setCurrent] = createSignal<() => JSX.Element>();

/** Shows one dialog or menu, in place of any other. It outlives the row or the key that opened it. */
export function openOverlay<Props extends Closable>(
  View: Component<Props>,
  props: Omit<Props, "onClose">,
): void {
  const openedOn = openSession();
  function onClose(): void {
    // A dialog tells of its closing a moment late, when the next may be open already.
    if (current() !== render) return;
    setCurrent();
    // A session that came into view behind the dialog could not take the keyboard then.
    if (openSession() !== openedOn && !heldItem()) returnKeyboard();
  }
  const render = (): JSX.Element => <View {...({ ...props, onClose } as Props)} />;
  setCurrent(() => render);
}

export function Overlay(): JSX.Element {
  return (
    <Show keyed when={current()}>
      {(View) => <View />}
    </Show>
  );
}
