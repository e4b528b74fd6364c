import "./access.css";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { AuditEntry } from "../../../shared/access/contract.ts";
import { api } from "../../client/client.ts";
import type { Where } from "../../client/machines.ts";
import { createQuery } from "../../client/query.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Badge, ErrorNotice } from "../../ui/notice.tsx";
import { Page } from "../../ui/page.tsx";
import { OneMachine } from "../machines/picker.tsx";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Entry(props: { entry: AuditEntry }): JSX.Element {
  return (
    <li class="row audit-entry">
      <p>
        {props.entry.action}
        <Show when={props.entry.outcome !== "ok"}>
          <Badge tone="waiting">{props.entry.outcome.replaceAll("_", " ")}</Badge>
        </Show>
      </p>
      <Show when={props.entry.detail}>
        <code>{props.entry.detail}</code>
      </Show>
      <small>
        {props.entry.deviceName} · {TIME.format(props.entry.at)}
      </small>
    </li>
  );
}

function AuditLog(props: { machine: Where }): JSX.Element {
  const { machine } = props;
  const [deviceId, setDeviceId] = createSignal("");
  const devices = createQuery(() => api("GET /api/devices"));
  const log = createQuery(() => api("GET /api/audit", { machine, query: { device: deviceId() } }));
  const older = createAction(async () => {
    const shown = log.value();
    const next = await api("GET /api/audit", {
      machine,
      query: { device: deviceId(), before: shown?.entries.at(-1)?.id },
    });
    if (shown && shown === log.value()) log.set({ ...next, entries: [...shown.entries, ...next.entries] });
  });
  return (
    <>
      <label class="field">
        <span>Device</span>
        <select onChange={(event) => setDeviceId(event.currentTarget.value)}>
          <option value="">All devices</option>
          <For each={devices.value()?.devices}>
            {({ id, name }) => (
              <option value={id} selected={id === deviceId()}>
                {name}
              </option>
            )}
          </For>
        </select>
      </label>
      <ErrorNotice message={log.error() ?? older.error()} />
      <Show when={log.value()?.entries.length}>
        <ol class="panel">
          <For each={log.value()?.entries}>{(entry) => <Entry entry={entry} />}</For>
        </ol>
      </Show>
      <Show when={log.value()?.more}>
        <Button held={older.busy()} onClick={older.run}>
          Show older
        </Button>
      </Show>
    </>
  );
}

export default function AuditPage(): JSX.Element {
  return (
    <Page title="Audit log" back={{ href: "/settings", label: "Settings" }}>
      <OneMachine>{(machine) => <AuditLog machine={machine} />}</OneMachine>
    </Page>
  );
}
