import "./devices.css";
import CircleCheck from "lucide-solid/icons/circle-check";
import { createEffect, createSignal, type JSX, Show } from "solid-js";
import { renderSVG } from "uqr";
import type { Invitation } from "../../../../shared/access/devices/contract.ts";
import { formatDuration } from "../../../../shared/platform/duration.ts";
import { ROLES, type Role } from "../../../../shared/platform/roles.ts";
import { api } from "../../../client/client.ts";
import { createQuery } from "../../../client/query.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { serverNow } from "../../../ui/clock.ts";
import { Dialog } from "../../../ui/dialog.tsx";
import { Choice } from "../../../ui/fields.tsx";
import { ErrorNotice, Notice } from "../../../ui/notice.tsx";
import { ROLE_WORDS } from "./describe.ts";

const POLL_MS = 1500;

type Ending = "used" | "gone";

function Code(props: { invitation: Invitation; onEnd(ending: Ending): void }): JSX.Element {
  const params = { id: props.invitation.id };
  const status = createQuery(() => api("GET /api/invitations/:id", { params }), POLL_MS);
  createEffect(() => {
    const state = props.invitation.expiresAt > serverNow() ? status.value()?.state : "gone";
    if (state && state !== "open") props.onEnd(state);
  });
  const qr = (): string =>
    `data:image/svg+xml,${encodeURIComponent(renderSVG(props.invitation.url, { border: 3 }))}`;
  const address = (): URL => new URL(props.invitation.url);
  return (
    <div class="invitation stack">
      <img src={qr()} alt="QR code of the pairing link" width="220" height="220" />
      <p class="pairing-code">{props.invitation.code}</p>
      <small>
        Scan it, or open {address().origin} and type the code. It works once, for another{" "}
        {formatDuration(props.invitation.expiresAt - serverNow())}.
      </small>
      <Show when={address().hostname === "127.0.0.1"}>
        <small>That address works only on your Mac. A phone needs a tunnel.</small>
      </Show>
    </div>
  );
}

export function InviteDialog(props: { onClose(): void }): JSX.Element {
  const [role, setRole] = createSignal<Role>("full");
  const [invitation, setInvitation] = createSignal<Invitation>();
  const [ending, setEnding] = createSignal<Ending>();
  function end(how: Ending): void {
    setEnding(how);
    setInvitation();
  }
  const invite = createAction(() =>
    api("POST /api/invitations", { body: { role: role() } }).then(setInvitation),
  );
  return (
    <Dialog title="Pair another device" onClose={props.onClose}>
      <Show
        keyed
        when={invitation()}
        fallback={
          <div class="stack">
            <div role="status" hidden={!ending()}>
              <Show when={ending() === "used"} fallback={<p>That code no longer works.</p>}>
                <Notice tone="good" icon={<CircleCheck />}>
                  The device is paired, and its code is used up.
                </Notice>
              </Show>
            </div>
            <fieldset class="panel" aria-label="Role">
              {ROLES.toReversed().map((one) => (
                <Choice
                  type="radio"
                  name="role"
                  {...ROLE_WORDS[one]}
                  checked={role() === one}
                  onChecked={() => setRole(one)}
                />
              ))}
            </fieldset>
            <ErrorNotice message={invite.error()} />
            <Button variant="primary" held={invite.busy()} onClick={() => invite.run()}>
              {ending() ? "Show a new code" : "Show the code"}
            </Button>
          </div>
        }
      >
        {(current) => <Code invitation={current} onEnd={end} />}
      </Show>
    </Dialog>
  );
}
