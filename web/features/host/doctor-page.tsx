import "./host.css";
import CircleCheck from "lucide-solid/icons/circle-check";
import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import { forBugReport } from "../../../shared/host/bug-report.ts";
import type { Check, Diagnosis } from "../../../shared/host/contract.ts";
import { verdictOf } from "../../../shared/host/verdict.ts";
import { api } from "../../client/client.ts";
import type { Where } from "../../client/machines.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Badge, ErrorNotice, Notice, type Tone } from "../../ui/notice.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { OneMachine } from "../machines/picker.tsx";

const STATUSES: Record<Check["status"], { label: string; tone: Tone }> = {
  ok: { label: "OK", tone: "good" },
  note: { label: "Note", tone: "neutral" },
  warning: { label: "Warning", tone: "waiting" },
  failed: { label: "Failed", tone: "bad" },
};

/** A sentence whose commands stand between backticks. */
function Sentence(props: { text: string }): JSX.Element {
  return <>{props.text.split("`").map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}

function CheckRow(props: { check: Check }): JSX.Element {
  return (
    <li class="check">
      <div>
        <strong>{props.check.name}</strong>
        <Badge tone={STATUSES[props.check.status].tone}>{STATUSES[props.check.status].label}</Badge>
      </div>
      <p>
        <Sentence text={props.check.summary} />
      </p>
      <Show when={props.check.context}>{(context) => <small>{context()}</small>}</Show>
      <Show when={props.check.fix}>
        {(fix) => (
          <p class="fix">
            <Sentence text={fix()} />
          </p>
        )}
      </Show>
    </li>
  );
}

function Checks(props: { title: string; checks: Check[]; statuses: Check["status"][] }): JSX.Element {
  const shown = (): Check[] => props.checks.filter(({ status }) => props.statuses.includes(status));
  return (
    <Show when={shown().length}>
      <Section title={props.title}>
        <ul class="panel">
          <For each={shown()}>{(check) => <CheckRow check={check} />}</For>
        </ul>
      </Section>
    </Show>
  );
}

function Verdict(props: { checks: Check[] }): JSX.Element {
  const verdict = (): ReturnType<typeof verdictOf> => verdictOf(props.checks);
  return (
    <Notice
      tone={STATUSES[verdict().status].tone}
      icon={verdict().status === "ok" ? <CircleCheck /> : <CircleExclamationPoint />}
    >
      {verdict().text}
    </Notice>
  );
}

function Doctor(props: { machine: Where }): JSX.Element {
  const [diagnosis, setDiagnosis] = createSignal<Diagnosis>();
  const [copied, setCopied] = createSignal(false);
  const examine = createAction(async (testPush: boolean) => {
    setDiagnosis();
    setCopied(false);
    setDiagnosis(await api("POST /api/doctor", { machine: props.machine, body: { testPush } }));
  });
  const copy = createAction(async (found: Diagnosis) => {
    await navigator.clipboard.writeText(JSON.stringify(forBugReport(found), null, 2));
    setCopied(true);
  });
  onMount(() => examine.run(false));
  return (
    <>
      <div class="host-actions">
        <Button held={examine.busy()} onClick={() => examine.run(false)}>
          Check again
        </Button>
        <Show when={!props.machine}>
          <Button held={examine.busy()} onClick={() => examine.run(true)}>
            Send test pushes
          </Button>
        </Show>
      </div>
      <ErrorNotice message={examine.error()} />
      <div role="status">
        <Show when={diagnosis()} fallback={examine.busy() && <p class="muted">Checking each link…</p>}>
          {(found) => <Verdict checks={found().checks} />}
        </Show>
      </div>
      <Show when={diagnosis()}>
        {(found) => (
          <>
            <Checks title="To mend" checks={found().checks} statuses={["failed"]} />
            <Checks title="Worth a look" checks={found().checks} statuses={["warning"]} />
            <Checks title="In order" checks={found().checks} statuses={["ok", "note"]} />
            <div class="host-actions">
              <Button onClick={() => copy.run(found())}>
                {copied() ? "Copied" : "Copy for a bug report"}
              </Button>
            </div>
            <ErrorNotice message={copy.error()} />
            <small>
              pocketdeck {found().version} on {found().system}. The copy has no name, path or address in it.
            </small>
          </>
        )}
      </Show>
    </>
  );
}

export default function DoctorPage(): JSX.Element {
  return (
    <Page title="Doctor" back={{ href: "/settings", label: "Settings" }}>
      <OneMachine>{(machine) => <Doctor machine={machine} />}</OneMachine>
    </Page>
  );
}
