import { createSignal, type JSX, Show } from "solid-js";
import type { EntryOf } from "../../../../shared/sessions/conversation/contract.ts";
import { Dialog } from "../../../ui/dialog.tsx";
import type { Reading } from "./reading.ts";

/** A small copy, loaded once it is near the screen. A tap loads the whole picture. */
export function Picture(props: { reading: Reading; of: EntryOf<"picture"> }): JSX.Element {
  const [isOpen, setIsOpen] = createSignal(false);
  const [isBroken, setIsBroken] = createSignal(false);
  const name = props.of.sent ? "A picture that you sent" : "A picture that the agent looked at";
  return (
    <>
      <button
        type="button"
        class="conversation-picture"
        onClick={() => (isBroken() ? setIsBroken(false) : setIsOpen(true))}
      >
        <Show when={!isBroken()} fallback={<small>The picture did not load. Try again</small>}>
          <img
            loading="lazy"
            src={props.reading.pictureAddress(props.of, "small")}
            alt={name}
            onError={() => setIsBroken(true)}
          />
        </Show>
      </button>
      <Show when={isOpen()}>
        <Dialog title="Picture" onClose={() => setIsOpen(false)}>
          <img class="whole-picture" src={props.reading.pictureAddress(props.of, "whole")} alt={name} />
        </Dialog>
      </Show>
    </>
  );
}
