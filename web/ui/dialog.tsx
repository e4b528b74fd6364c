import X from "lucide-solid/icons/x";
import { createUniqueId, type JSX, onMount, type ParentProps } from "solid-js";
import { createAction } from "./action.ts";
import { Button } from "./button.tsx";
import { showModal } from "./modal.ts";
import { ErrorNotice } from "./notice.tsx";

interface DialogProps extends ParentProps {
  title: string;
  onClose(): void;
}

/** Open for as long as it is mounted: a sheet on a phone, a box on a desktop. */
export function Dialog(props: DialogProps): JSX.Element {
  const titleId = createUniqueId();
  let dialog!: HTMLDialogElement;
  onMount(() => showModal(dialog));
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={titleId} onClose={() => props.onClose()}>
      <div class="dialog-head">
        <h2 id={titleId}>{props.title}</h2>
        <Button variant="icon" aria-label="Close" onClick={() => dialog.close()}>
          <X />
        </Button>
      </div>
      {props.children}
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  /** The button's words, such as "End session". */
  action: string;
  danger?: boolean;
  onSubmit(): Promise<unknown>;
}

/** A small form or a confirmation. It closes when `onSubmit` succeeds, and says why when it fails. */
export function FormDialog(props: FormDialogProps): JSX.Element {
  const submit = createAction(async (event: SubmitEvent) => {
    await props.onSubmit();
    (event.target as Element).closest("dialog")?.close();
  });
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit.run(event);
        }}
      >
        {props.children}
        <ErrorNotice message={submit.error()} />
        <Button type="submit" variant={props.danger ? "danger" : "primary"} held={submit.busy()}>
          {props.action}
        </Button>
      </form>
    </Dialog>
  );
}
