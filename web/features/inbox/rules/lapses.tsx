import ShieldOff from "lucide-solid/icons/shield-off";
import { For, type JSX, Show } from "solid-js";
import type { Member } from "../../../../shared/live-state.ts";
import { formatDuration } from "../../../../shared/platform/duration.ts";
import { api } from "../../../client/client.ts";
import { may } from "../../../client/device.ts";
import { ownerName } from "../../../client/machines.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { ErrorNotice, Notice } from "../../../ui/notice.tsx";

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function describeCalls(calls: number): string {
  if (!calls) return "No tool call was seen in that time.";
  return calls === 1 ? "1 tool call went unchecked." : `${calls} tool calls went unchecked.`;
}

/** Says when the server was not there to apply the rules. */
export default function Lapses(props: { lapses: Member<"lapses">[] }): JSX.Element {
  const dismiss = createAction(() => api("DELETE /api/rule-lapses"));
  return (
    <Notice tone={props.lapses.some(({ calls }) => calls) ? "waiting" : "neutral"} icon={<ShieldOff />}>
      <div class="stack" role="status">
        <For each={props.lapses.toReversed()}>
          {(lapse) => (
            <div>
              <strong>
                The rules were off{ownerName(lapse.id) && ` on ${ownerName(lapse.id)}`} for{" "}
                {formatDuration(Math.max(1000, lapse.to - lapse.from))}
              </strong>
              <p>
                pocketdeck did not answer until {MOMENT.format(lapse.to)}. {describeCalls(lapse.calls)}
              </p>
            </div>
          )}
        </For>
        <ErrorNotice message={dismiss.error()} />
        <Show when={may("full")}>
          <div>
            <Button held={dismiss.busy()} onClick={() => dismiss.run()}>
              Dismiss
            </Button>
          </div>
        </Show>
      </div>
    </Notice>
  );
}
