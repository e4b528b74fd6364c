import { type JSX, Show } from "solid-js";
import { formatDuration } from "../../../shared/platform/duration.ts";
import type { MirrorStatus } from "../../../shared/todos/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { member } from "../../client/store.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { serverNow } from "../../ui/clock.ts";
import { Badge, ErrorNotice, type Tone } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";

const STATES: Record<MirrorStatus["state"], { label: string; tone: Tone }> = {
  off: { label: "Off", tone: "neutral" },
  unused: { label: "Not tried yet", tone: "neutral" },
  "dry-run": { label: "Dry run", tone: "waiting" },
  behind: { label: "Updating", tone: "neutral" },
  current: { label: "Up to date", tone: "good" },
  failing: { label: "Failing", tone: "bad" },
};

const KINDS: Record<MirrorStatus["kind"], string> = {
  reminders: "Apple Reminders",
  caldav: "CalDAV",
  off: "No mirror",
};

function prospect({ retryAt }: MirrorStatus): string {
  if (!retryAt) return "Repairs anything that was changed by hand.";
  const wait = retryAt - serverNow();
  return `Trying again ${wait < 1000 ? "now" : `in ${formatDuration(wait)}`}. No todo is lost.`;
}

function MirrorPanel(props: { mirror: MirrorStatus }): JSX.Element {
  const retry = createAction(() => api("POST /api/todos/mirror/retry"));
  const isOn = (): boolean => props.mirror.kind !== "off";
  return (
    <>
      <ErrorNotice message={retry.error() ?? props.mirror.problem?.message} />
      <div class="panel">
        <div class="row">
          <div>
            {KINDS[props.mirror.kind]}
            <small>
              {isOn()
                ? `In the list “${props.mirror.listName}”`
                : "Set “todos” in config.json to see these on your lock screen and watch."}
            </small>
          </div>
          <Badge tone={STATES[props.mirror.state].tone}>{STATES[props.mirror.state].label}</Badge>
        </div>
        <Show when={isOn() && may("full")}>
          <div class="row">
            <small>{prospect(props.mirror)}</small>
            <Button held={retry.busy()} onClick={() => retry.run()}>
              Sync now
            </Button>
          </div>
        </Show>
      </div>
    </>
  );
}

export function MirrorSection(): JSX.Element {
  return (
    <Show when={member("mirror", "mirror")}>
      {(mirror) => (
        <Section title="Reminders">
          <MirrorPanel mirror={mirror()} />
        </Section>
      )}
    </Show>
  );
}
