import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Index, type JSX, Show } from "solid-js";
import type { Device } from "../../../../shared/access/devices/contract.ts";
import { MAX_DEVICE_NAME_CHARACTERS } from "../../../../shared/access/devices/limits.ts";
import { api } from "../../../client/client.ts";
import { device, setDevice } from "../../../client/device.ts";
import { createQuery } from "../../../client/query.ts";
import { Button } from "../../../ui/button.tsx";
import { FormDialog } from "../../../ui/dialog.tsx";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { TextField } from "../../../ui/fields.tsx";
import { ErrorNotice } from "../../../ui/notice.tsx";
import { Section } from "../../../ui/page.tsx";
import { ROLE_WORDS } from "./describe.ts";
import { InviteDialog } from "./invite.tsx";

const POLL_MS = 5000;

export function ThisDevice(props: { device: Device }): JSX.Element {
  const [asking, setAsking] = createSignal(false);
  const unpair = (): Promise<void> => api("DELETE /api/me").then(() => setDevice(null));
  return (
    <Section title="This device">
      <div class="panel">
        <div class="row">
          <div>
            {props.device.name}
            <small>{ROLE_WORDS[props.device.role].label}</small>
          </div>
          <Button onClick={() => setAsking(true)}>Unpair</Button>
        </div>
      </div>
      <Show when={asking()}>
        <FormDialog
          title="Unpair this device?"
          action="Unpair"
          danger
          onSubmit={unpair}
          onClose={() => setAsking(false)}
        >
          <p>It gets no more notifications, and needs a new code to come back.</p>
        </FormDialog>
      </Show>
    </Section>
  );
}

function RenameDialog(props: { device: Device; onClose(): void }): JSX.Element {
  const [name, setName] = createSignal(props.device.name);
  async function rename(): Promise<void> {
    const reply = await api("PATCH /api/devices/:id", {
      params: { id: props.device.id },
      body: { name: name() },
    });
    if (reply.device.id === device()?.id) setDevice(reply.device);
  }
  return (
    <FormDialog title="Rename device" action="Save" onSubmit={rename} onClose={props.onClose}>
      <TextField
        label="Name"
        autofocus
        required
        maxLength={MAX_DEVICE_NAME_CHARACTERS}
        value={name()}
        onValue={setName}
      />
    </FormDialog>
  );
}

export function Devices(): JSX.Element {
  const list = createQuery(() => api("GET /api/devices"), POLL_MS);
  const [renaming, setRenaming] = createSignal<Device>();
  const [revoking, setRevoking] = createSignal<Device>();
  const [inviting, setInviting] = createSignal(false);
  function close(): void {
    setRenaming();
    setRevoking();
    setInviting(false);
    list.reload();
  }
  return (
    <Section title="Paired devices">
      <ul class="panel">
        <Index each={list.value()?.devices}>
          {(one) => (
            <li class="row">
              <div>
                {one().name}
                <small>
                  {ROLE_WORDS[one().role].label} ·{" "}
                  <Show when={one().id !== device()?.id} fallback="this device">
                    seen <Elapsed since={one().lastSeenAt} /> ago
                  </Show>
                </small>
              </div>
              <Button variant="icon" aria-label={`Rename ${one().name}`} onClick={() => setRenaming(one())}>
                <Pencil />
              </Button>
              <Button variant="icon" aria-label={`Revoke ${one().name}`} onClick={() => setRevoking(one())}>
                <Trash />
              </Button>
            </li>
          )}
        </Index>
      </ul>
      <ErrorNotice message={list.error()} />
      <Button onClick={() => setInviting(true)}>
        <Plus /> Pair another device
      </Button>
      <Show when={renaming()} keyed>
        {(one) => <RenameDialog device={one} onClose={close} />}
      </Show>
      <Show when={revoking()} keyed>
        {({ id, name }) => (
          <FormDialog
            title={`Revoke ${name}?`}
            action="Revoke"
            danger
            onSubmit={() => api("DELETE /api/devices/:id", { params: { id } })}
            onClose={close}
          >
            <p>It is cut off at once, and needs a new code to come back.</p>
          </FormDialog>
        )}
      </Show>
      <Show when={inviting()}>
        <InviteDialog onClose={close} />
      </Show>
    </Section>
  );
}
