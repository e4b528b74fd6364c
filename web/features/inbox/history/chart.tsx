import { type JSX, Show } from "solid-js";
import type { WaitingDay } from "../../../../shared/inbox/history/contract.ts";
import { formatDuration } from "../../../../shared/platform/duration.ts";
import { api } from "../../../client/client.ts";
import type { Where } from "../../../client/machines.ts";
import { createQuery } from "../../../client/query.ts";
import { Section } from "../../../ui/page.tsx";

/** A day is named by its noon, which a change of the clocks leaves on the same date. */
const NOON_MS = 12 * 3_600_000;

/** A wait of a second does not fill the chart. */
const LEAST_SCALE_MS = 60_000;

function Bars(props: { days: WaitingDay[] }): JSX.Element {
  const { days } = props;
  const total = (key: keyof WaitingDay): number => days.reduce((sum, day) => sum + day[key], 0);
  const longest = Math.max(...days.map(({ waitedMs }) => waitedMs));
  return (
    <div class="panel padded waiting-time">
      <p>
        <strong>{formatDuration(total("waitedMs"))}</strong> in {days.length} days, at most{" "}
        {formatDuration(longest)} a day
      </p>
      <small>
        Requests: {total("prompts").toLocaleString()} · answered by rules: {total("byRule").toLocaleString()}
      </small>
      <div class="waiting-chart">
        {days.map(({ start, waitedMs }) => {
          const date = new Date(start + NOON_MS);
          const label = `${date.toLocaleDateString([], { dateStyle: "medium" })}: ${formatDuration(waitedMs)}`;
          return (
            <div role="img" aria-label={label} title={label}>
              <div style={{ "--share": waitedMs / Math.max(longest, LEAST_SCALE_MS) }} />
              {date.getDate()}
            </div>
          );
        })}
      </div>
    </div>
  );
}

export function WaitingChart(props: { machine: Where }): JSX.Element {
  const waiting = createQuery(() =>
    api("GET /api/history/waiting", {
      machine: props.machine,
      query: { today: new Date().setHours(0, 0, 0, 0) },
    }),
  );
  return (
    <Show keyed when={waiting.value()}>
      {({ days }) => (
        <Section title="Time spent waiting for you">
          <Bars days={days} />
        </Section>
      )}
    </Show>
  );
}
