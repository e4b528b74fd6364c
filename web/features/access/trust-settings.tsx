import "./access.css";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { PasskeyStatus } from "../../../shared/access/contract.ts";
import { api } from "../../client/client.ts";
import { describeAbsence, everyMachine, isAway } from "../../client/machines.ts";
import { prove } from "../../client/prove.ts";
import { createQuery } from "../../client/query.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";

function describePasskey({ enrolled, minutes }: PasskeyStatus): string {
  return enrolled
    ? `On. Each use unlocks this device for ${minutes} min`
    : "Ask for Face ID or a PIN before terminals, files, “always” and devices";
}

export function TrustSettings(): JSX.Element {
  const status = createQuery(() => api("GET /api/passkey"));
  const [locking, setLocking] = createSignal(false);
  const toggle = createAction(async () =>
    status.set(await (status.value()?.enrolled ? api("DELETE /api/passkey") : prove())),
  );
  return (
    <Section title="Security">
      <div class="panel">
        <Show when={status.value()}>
          {(passkey) => (
            <div class="row">
              <div>
                Passkey
                <small>{describePasskey(passkey())}</small>
              </div>
              <Button
                aria-label={passkey().enrolled ? "Remove the passkey" : "Add a passkey"}
                held={toggle.busy()}
                onClick={toggle.run}
              >
                {passkey().enrolled ? "Remove" : "Add"}
              </Button>
            </div>
          )}
        </Show>
        <div class="row">
          <div>
            Lock every device
            <small>For when one is lost. Sessions go on</small>
          </div>
          <Button onClick={() => setLocking(true)}>Lock</Button>
        </div>
        <a class="row" href="/settings/audit">
          <div>
            Audit log
            <small>What each device did, and when</small>
          </div>
          <ChevronRight class="muted" />
        </a>
      </div>
      <ErrorNotice message={toggle.error()} />
      <Show when={locking()}>
        <FormDialog
          title="Lock every device?"
          action="Lock all"
          danger
          onSubmit={() => api("POST /api/lock")}
          onClose={() => setLocking(false)}
        >
          <p>
            This one is shut out too, until you run <code>pocketdeck unlock</code> at the desk.
          </p>
          <For each={everyMachine().filter(isAway)}>
            {(machine) => <p>{describeAbsence(machine)}, so it learns of this only when it is back.</p>}
          </For>
        </FormDialog>
      </Show>
    </Section>
  );
}
