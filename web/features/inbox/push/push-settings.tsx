import { createEffect, Index, type JSX, on, Show } from "solid-js";
import type { PushAttempt, PushPreferences } from "../../../../shared/inbox/push/contract.ts";
import { api } from "../../../client/client.ts";
import { createQuery } from "../../../client/query.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { Choice } from "../../../ui/fields.tsx";
import { Badge, ErrorNotice, type Tone } from "../../../ui/notice.tsx";
import { Section } from "../../../ui/page.tsx";
import { Sentence } from "../../../ui/sentence.tsx";
import { PushSetup } from "./setup.tsx";
import { noteEndpoint, pushState, turnPushOff } from "./subscription.ts";

const POLL_MS = 5000;
const SHOWN_ATTEMPTS = 5;

const PREFERENCES: { name: keyof PushPreferences; label: string; hint?: string }[] = [
  { name: "waiting", label: "When a session needs me" },
  { name: "finished", label: "When a session replies", hint: "Unless you watched its turn end." },
  { name: "error", label: "When a session fails" },
  { name: "hideDetails", label: "Hide details", hint: "Keeps commands off the lock screen." },
];

const OUTCOMES: Record<PushAttempt["outcome"], { label: string; tone: Tone }> = {
  sent: { label: "Sent", tone: "good" },
  retrying: { label: "Retrying", tone: "waiting" },
  failed: { label: "Failed", tone: "bad" },
  dropped: { label: "Dropped", tone: "bad" },
  skipped: { label: "Skipped", tone: "neutral" },
};

function Attempt(props: { attempt: PushAttempt }): JSX.Element {
  return (
    <li class="row">
      <div>
        <p class="truncate">{props.attempt.title}</p>
        <small>
          <Elapsed since={props.attempt.at} /> ago · <Sentence text={props.attempt.explanation} />
        </small>
      </div>
      <Badge tone={OUTCOMES[props.attempt.outcome].tone}>{OUTCOMES[props.attempt.outcome].label}</Badge>
    </li>
  );
}

export function PushSettings(): JSX.Element {
  const status = createQuery(() => api("GET /api/push"), POLL_MS);
  const save = createAction((body: Partial<PushPreferences>) =>
    api("PATCH /api/push/preferences", { body }).then(status.set),
  );
  const test = createAction(() => api("POST /api/push/test").then(status.set));
  const turnOff = createAction(turnPushOff);
  createEffect(() => {
    const known = status.value();
    if (known) noteEndpoint(known.endpoint);
  });
  // A reading from before notifications were turned on must not turn them off again.
  createEffect(on(pushState, (state) => state === "on" && status.reload(), { defer: true }));
  return (
    <>
      <Section title="Notifications">
        <div class="panel">
          <Show
            when={pushState() === "on"}
            fallback={
              <div class="padded stack">
                <PushSetup />
              </div>
            }
          >
            {PREFERENCES.map(({ name, label, hint }) => (
              <Choice
                type="switch"
                label={label}
                hint={hint}
                checked={status.value()?.preferences[name] ?? false}
                onChecked={(on) => save.run({ [name]: on })}
              />
            ))}
            <div class="row">
              <Button held={test.busy()} onClick={() => test.run()}>
                Send a test
              </Button>
              <Button variant="quiet" held={turnOff.busy()} onClick={() => turnOff.run()}>
                Turn off
              </Button>
            </div>
          </Show>
        </div>
        <ErrorNotice message={save.error() ?? test.error() ?? turnOff.error() ?? status.error()} />
      </Section>
      <Show when={status.value()?.attempts.length}>
        <Section title="Last notifications">
          <ul class="panel">
            <Index each={status.value()?.attempts.slice(0, SHOWN_ATTEMPTS)}>
              {(attempt) => <Attempt attempt={attempt()} />}
            </Index>
          </ul>
        </Section>
      </Show>
    </>
  );
}
