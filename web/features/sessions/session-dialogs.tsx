import { useLocation, useNavigate } from "@solidjs/router";
import { createSignal, type JSX, onMount } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { MAX_TITLE_CHARACTERS } from "../../../shared/sessions/limits.ts";
import { api } from "../../client/client.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import { isWide } from "../../ui/width.tsx";

interface SessionDialogProps {
  session: Session;
  onClose(): void;
}

export function RenameDialog(props: SessionDialogProps): JSX.Element {
  const [title, setTitle] = createSignal(props.session.title);
  const rename = (): Promise<unknown> =>
    api("PATCH /api/sessions/:id", { params: { id: props.session.id }, body: { title: title() } });
  let field!: HTMLInputElement;
  onMount(() => field.select());
  return (
    <FormDialog title="Rename session" action="Rename" onSubmit={rename} onClose={props.onClose}>
      <TextField
        ref={field}
        label="Title"
        autofocus
        maxLength={MAX_TITLE_CHARACTERS}
        value={title()}
        onValue={setTitle}
      />
      <small>Leave it empty to use the agent's own title.</small>
    </FormDialog>
  );
}

export function EndDialog(props: SessionDialogProps): JSX.Element {
  const [location, navigate] = [useLocation(), useNavigate()];
  const hasEnded = (): boolean => props.session.state === "ended";
  async function end(): Promise<void> {
    const { id } = props.session;
    await api("DELETE /api/sessions/:id", { params: { id } });
    if (!isWide() && location.pathname.includes(id)) navigate("/sessions");
  }
  return (
    <FormDialog
      title={hasEnded() ? "Remove this session?" : "End this session?"}
      action={hasEnded() ? "Remove session" : "End session"}
      danger
      onSubmit={end}
      onClose={props.onClose}
    >
      <p>
        “{props.session.title}” {hasEnded() ? "leaves the list." : "stops, with whatever it is running."} Its
        conversation is kept, and can be resumed.
      </p>
    </FormDialog>
  );
}
