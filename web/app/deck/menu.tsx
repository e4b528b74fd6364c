import Ellipsis from "lucide-solid/icons/ellipsis";
import { type JSX, onMount } from "solid-js";
import { Button } from "../../ui/button.tsx";
import { showModal } from "../../ui/modal.ts";
import { type Closable, openOverlay } from "./overlay.tsx";

const MARGIN = 8;

export interface MenuItem {
  label: string;
  run(): void;
}

interface MenuProps {
  label: string;
  items(): MenuItem[];
}

function Menu(props: MenuProps & Closable & { anchor: DOMRect }): JSX.Element {
  let dialog!: HTMLDialogElement;
  onMount(() => {
    showModal(dialog);
    const { right, bottom } = props.anchor;
    dialog.style.left = `${Math.max(MARGIN, right - dialog.offsetWidth)}px`;
    dialog.style.top = `${Math.max(MARGIN, Math.min(bottom, innerHeight - dialog.offsetHeight - MARGIN))}px`;
  });
  function onKeyDown(event: KeyboardEvent): void {
    const items = [...dialog.querySelectorAll("button")];
    const at = items.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    items.at(next)?.focus();
  }
  return (
    <dialog
      ref={dialog}
      class="menu"
      aria-label={props.label}
      onClose={() => props.onClose()}
      onClick={({ target }) => target === dialog && dialog.close()}
      onKeyDown={onKeyDown}
    >
      <div role="menu" aria-label={props.label}>
        {props.items().map(({ label, run }) => (
          <button
            type="button"
            role="menuitem"
            onClick={() => {
              dialog.close();
              run();
            }}
          >
            {label}
          </button>
        ))}
      </div>
    </dialog>
  );
}

export function MenuButton(props: MenuProps): JSX.Element {
  function open({ currentTarget }: MouseEvent): void {
    const anchor = (currentTarget as Element).getBoundingClientRect();
    const items = props.items();
    openOverlay(Menu, { label: props.label, items: () => items, anchor });
  }
  return (
    <Button variant="icon" aria-label={props.label} aria-haspopup="menu" onClick={open}>
      <Ellipsis />
    </Button>
  );
}
