import { For, type JSX, Show } from "solid-js";
import type { Usage } from "../../../shared/loop/contract.ts";
import { describeLimit, formatUsd } from "../../../shared/loop/describe.ts";
import { formatMoment } from "./moment.ts";

// A bar that filled its track would read as a limit reached.
const HEADROOM = 1.15;

/** One bar for each window of the quota, newest first, against the limit and the mark at which the loop rests. */
export function UsageChart(props: { usage: Usage }): JSX.Element {
  const scale = (): number =>
    Math.max(props.usage.limitUsd ?? 0, ...props.usage.windows.map((one) => one.costUsd));
  const share = (usd: number): string => `${(100 * usd) / (scale() * HEADROOM || 1)}%`;
  const ofLimit = (usd: number): string =>
    props.usage.limitUsd ? `${Math.round((100 * usd) / props.usage.limitUsd)}% · ` : "";
  return (
    <div class="panel padded stack">
      <Show when={props.usage.windows.length} fallback={<p class="muted">Nothing has run yet.</p>}>
        <ol class="loop-chart" aria-label="Cost of each window">
          <For each={props.usage.windows.toReversed()}>
            {({ startsAt, costUsd, limited }) => (
              <li data-tone={limited ? "bad" : "neutral"}>
                <span>
                  From {formatMoment(startsAt)}
                  {limited && ", hit the limit"}
                </span>
                <strong>
                  {ofLimit(costUsd)}
                  {formatUsd(costUsd)}
                </strong>
                <div class="loop-bar">
                  <span style={{ width: share(costUsd) }} />
                  <For each={[props.usage.restAtUsd, props.usage.limitUsd]}>
                    {(mark) => mark && <i style={{ left: share(mark) }} />}
                  </For>
                </div>
              </li>
            )}
          </For>
        </ol>
      </Show>
      <small>{describeLimit(props.usage)} Costs are at list prices.</small>
    </div>
  );
}
