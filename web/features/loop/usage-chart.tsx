import { For, type JSX, Show } from "solid-js";
import type { Usage } from "../../../shared/loop/contract.ts";
import { describeLimit, scaleOf } from "../../../shared/loop/describe.ts";
import { formatMoment } from "./moment.ts";

// A bar that filled its track would read as a limit reached.
const HEADROOM = 1.15;

/** One bar for each window of the quota, newest first, against the limit and the mark at which the loop rests. */
export function UsageChart(props: { usage: Usage }): JSX.Element {
  const scale = () => scaleOf(props.usage);
  const largest = (): number => Math.max(scale().limit ?? 0, ...props.usage.windows.map(scale().spentIn));
  const share = (amount: number): string => `${(100 * amount) / (largest() * HEADROOM || 1)}%`;
  function describe(amount: number): string {
    const { limit, format } = scale();
    return `${limit ? `${Math.round((100 * amount) / limit)}% · ` : ""}${format(amount)}`;
  }
  const isPriced = (): boolean => props.usage.unit === "usd";
  return (
    <div class="panel padded stack">
      <Show when={props.usage.windows.length} fallback={<p class="muted">Nothing has run yet.</p>}>
        <ol class="loop-chart" aria-label={`${isPriced() ? "Cost" : "Tokens"} of each window`}>
          <For each={props.usage.windows.toReversed()}>
            {(window) => (
              <li data-tone={window.limited ? "bad" : "neutral"}>
                <span>
                  From {formatMoment(window.startsAt)}
                  {window.limited && ", hit the limit"}
                </span>
                <strong>{describe(scale().spentIn(window))}</strong>
                <div class="loop-bar">
                  <span style={{ width: share(scale().spentIn(window)) }} />
                  <For each={[scale().restAt, scale().limit]}>
                    {(mark) => mark && <i style={{ left: share(mark) }} />}
                  </For>
                </div>
              </li>
            )}
          </For>
        </ol>
      </Show>
      <small>
        {describeLimit(props.usage)}
        {isPriced() && " Costs are at list prices."}
      </small>
    </div>
  );
}
