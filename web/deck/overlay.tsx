import { type Component, createSignal, type JSX, Show, Suspense } from "solid-js";

export interface Closable {
  onClose(): void;
}

const [current, setCurrent] = createSignal<() => JSX.Element>();

/** Shows one dialog or menu, in place of any other. It outlives the row or the key that opened it. */
export function openOverlay<Props extends Closable>(
  View: Component<Props>,
  props: Omit<Props, "onClose">,
): void {
  // A dialog tells of its closing a moment late, when the next may be open already.
  const onClose = (): void => void (current() === render && setCurrent());
  const render = (): JSX.Element => <View {...({ ...props, onClose } as Props)} />;
  setCurrent(() => render);
}

export function Overlay(): JSX.Element {
  return (
    <Show keyed when={current()}>
      {(View) => (
        <Suspense>
          <View />
        </Suspense>
      )}
    </Show>
  );
}
